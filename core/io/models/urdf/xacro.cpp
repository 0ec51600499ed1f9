#include <random>

#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/io/models/urdf/urdf.hpp"
#include "core/io/process.hpp"

namespace hitlab::urdf {
namespace {

/// The largest robots take a few seconds.
constexpr double xacro_patience = 60;

Result<std::string> run_xacro(const Path& program, const Path& path, const RobotImport& import, const Path& folder,
                              Progress* progress) {
    const Path output = folder / "robot.urdf", log = folder / "xacro.log";
    std::vector<std::string> arguments{"-o", output.string(), path.string()};
    arguments.insert(arguments.end(), import.xacro_arguments.begin(), import.xacro_arguments.end());
    const Stopwatch clock;
    HITLAB_TRY(code, run_program(program, arguments, log,
                                 [&] { return keep_going(progress, 0) && clock.seconds() < xacro_patience; }));
    if (!keep_going(progress, 0)) return fail("cancelled");
    if (!code) return fail("xacro hangs, and was stopped after {:g} s", xacro_patience);
    constexpr std::size_t max_quoted = 600;
    if (*code != 0)
        return fail("xacro cannot expand it, and says: {}",
                    trim(as_utf8(read_bytes(log).value_or("").substr(0, max_quoted))));
    return read_bytes(output).and_then(decode_xml);
}

}  // namespace

pugi::xml_node first_macro(pugi::xml_node root) {
    // Definitions alone are harmless, and their uses are detected where they occur.
    return root.find_node([](pugi::xml_node element) {
        const std::string_view name = element.name();
        return name.starts_with("xacro:") && name != "xacro:property" && name != "xacro:arg";
    });
}

Result<std::optional<std::string>> expand_xacro(const Path& path, const RobotImport& import, Progress* progress) {
    const Path program = program_on_path(std::array{std::string("xacro")});
    std::error_code error;
    if (program.empty() || !is_regular_file(path, error)) return std::nullopt;
    const Path folder =
        std::filesystem::temp_directory_path(error) / fmt::format("hitlab-xacro-{:x}", std::random_device()());
    if (!create_directory(folder, error)) return fail("cannot make the folder {} for xacro", path_text(folder));
    const Result<std::string> text = run_xacro(program, path, import, folder, progress);
    remove_all(folder, error);
    return text.map([](const std::string& expanded) { return std::optional(expanded); });
}

}  // namespace hitlab::urdf
