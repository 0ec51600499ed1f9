#include "core/io/process.hpp"

#include <cstdlib>

#include "core/io/system.hpp"

namespace hitlab {

Path program_on_path(std::span<const std::string> names) {
    const char* folders = std::getenv("PATH");
    for (const std::string& name : names) {
        for (const std::string_view folder : split(folders ? folders : "", folder_list_separator)) {
            Path file = Path(folder) / name;
            if (extension_of(file) != program_extension) file += program_extension;
            if (std::error_code ignored; file.is_absolute() && is_regular_file(file, ignored)) return file;
        }
    }
    return {};
}

}  // namespace hitlab
