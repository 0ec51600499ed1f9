#include "compat/core/io/cut_off.hpp"

#include "core/io/models/ply_file.hpp"
#include "core/io/models/stl_file.hpp"

namespace hitlab {
namespace {

Result<> unless_cut_off(const Result<Model>& read) {
    if (read || read.error().message.find("cut off") == std::string::npos) return {};
    return tl::unexpected(read.error());
}

}  // namespace

Result<> check_whole_stl(std::string_view bytes) {
    return unless_cut_off(parse_stl(bytes));
}

Result<> check_whole_ply(std::string_view bytes) {
    return unless_cut_off(parse_ply(bytes));
}

}  // namespace hitlab
