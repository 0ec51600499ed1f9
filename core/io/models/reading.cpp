#include "core/io/models/reading.hpp"

#include <mutex>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/image_file.hpp"
#include "core/mesh/triangulate.hpp"

namespace hitlab {
namespace {

bool is_separator(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

/// A depth-first search that visits each node once, and memoises its subtree's depth and size. It stops at the depth
/// limit.
class NodeGraphCheck {
public:
    struct Below {
        int depth = 0;  ///< 0 before the visit, and -1 during it.
        std::size_t nodes = 0;
    };

    const std::function<std::span<const int>(int)>& children_of;
    const std::function<std::string(int)>& name_of;
    std::vector<Below> below;

    Result<> visit(int node, int depth) {
        if (below[node].depth < 0) return fail("the nodes form a cycle: {} is its own ancestor", name_of(node));
        if (depth + below[node].depth > limits::node_depth || depth >= limits::node_depth)
            return fail("nodes are nested more than {} deep", limits::node_depth);
        if (below[node].depth > 0) return {};
        below[node].depth = -1;
        Below found{1, 1};
        for (const int child : children_of(node)) {
            if (child < 0 || child >= std::ssize(below)) return fail("child {} of {} is missing", child, name_of(node));
            HITLAB_CHECK(visit(child, depth + 1));
            found = {std::max(found.depth, below[child].depth + 1), found.nodes + below[child].nodes};
            if (found.nodes > limits::nodes) return fail("more nodes than the limit of {}", with_commas(limits::nodes));
        }
        below[node] = found;
        return {};
    }
};

TextureCache::Loader decoded_once(std::function<Result<Image>()> decode) {
    struct State {
        std::function<Result<Image>()> decode;
        std::once_flag once;
        ImagePtr image;
    };
    const auto state = std::make_shared<State>();
    state->decode = std::move(decode);
    return [state] {
        std::call_once(state->once, [&] {
            // Destroying the function frees the encoded bytes.
            Result<Image> image = std::exchange(state->decode, nullptr)();
            if (image) state->image = std::make_shared<Image>(*std::move(image));
        });
        return state->image;
    };
}

}  // namespace

std::string_view WordReader::word() {
    std::size_t start = 0;
    for (; start < rest_.size() && is_separator(rest_[start]); ++start) {
        const bool is_lone_return = rest_[start] == '\r' && !rest_.substr(start).starts_with("\r\n");
        if (rest_[start] == '\n' || is_lone_return) ++line_;
    }
    std::size_t end = start;
    while (end < rest_.size() && !is_separator(rest_[end])) ++end;
    const std::string_view found = rest_.substr(start, end - start);
    rest_.remove_prefix(end);
    return found;
}

Result<double> WordReader::number() {
    const std::string_view text = word();
    if (const std::optional<double> value = parse_number(text)) return *value;
    if (text.empty()) return fail("the file is cut off at line {}", line_);
    if (const std::optional<double> value = parse_number(replace_all(std::string(text), ",", "."))) return *value;
    // Microsoft's C library prints non-finite numbers like -1.#IND.
    if (text.find(".#") != std::string_view::npos) return std::numeric_limits<double>::quiet_NaN();
    return fail("expected a number, not \"{}\", line {}", excerpt(text), line_);
}

std::string_view WordReader::rest_of_line() const {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
    std::size_t start = 0;
    while (start < end && is_separator(rest_[start])) ++start;
    while (end > start && is_separator(rest_[end - 1])) --end;
    return rest_.substr(start, end - start);
}

Result<std::span<const Triangle>> PolygonTriangulator::cut(std::span<const Vec3> vertices,
                                                           std::span<const std::uint32_t> corners) {
    if (corners.size() > limits::polygon_corners)
        return fail("a face has more corners than the limit of {}", with_commas(limits::polygon_corners));
    for (const std::uint32_t corner : corners) {
        if (corner >= vertices.size())
            return fail("vertex index {} out of range ({} vertices)", corner, vertices.size());
    }
    static constexpr std::array<Triangle, 1> itself{{{0, 1, 2}}};
    if (corners.size() == 3) return itself;
    outline_.clear();
    pieces_.clear();
    for (const std::uint32_t corner : corners) outline_.push_back(vertices[corner]);
    if (corners.size() > 3) triangulate(outline_, pieces_);
    return pieces_;
}

Result<> check_coordinate(const Vec3& point) {
    if (is_finite(point) && max_magnitude(point) <= limits::coordinate) return {};
    return fail("a coordinate is not a finite number, or is beyond {:g}", limits::coordinate);
}

Result<> check_triangle_count(std::size_t triangles) {
    if (triangles <= limits::triangles) return {};
    return fail("more triangles than the limit of {}", with_commas(limits::triangles));
}

Result<> check_node_graph(std::size_t count, const std::function<std::span<const int>(int)>& children_of,
                          const std::function<std::string(int)>& name_of) {
    if (count > limits::nodes) return fail("more nodes than the limit of {}", with_commas(limits::nodes));
    NodeGraphCheck walk{children_of, name_of, std::vector<NodeGraphCheck::Below>(count)};
    for (std::size_t node = 0; node < count; ++node) HITLAB_CHECK(walk.visit(static_cast<int>(node), 0));
    return {};
}

void warn_of_lost_digits(const Aabb& bounds, double share, std::string_view cause, std::vector<std::string>& warnings) {
    assert(share > 0);
    const double reach = std::max(max_magnitude(bounds.min), max_magnitude(bounds.max));
    const double rounding = reach * std::numeric_limits<float>::epsilon() / 2;
    if (bounds.empty() || rounding <= share * bounds.diagonal()) return;
    warnings.push_back(
        fmt::format("digits are lost: the model is far from its origin, and {} in single precision, so points may be "
                    "off by {:.2g}; OBJ, text STL and PLY with doubles keep all digits",
                    cause, rounding));
}

TextureCache::Loader TextureCache::from_file(const std::string& reference) {
    const auto [entry, is_new] = known_.try_emplace(reference);
    if (!is_new) return entry->second;
    note_file(reference);
    const Result<Path> path = find_texture(folder_, reference);
    const Result<> readable = path.and_then(check_image_file);
    if (readable) entry->second = decoded_once([file = full_path(*path)] { return read_image(file); });
    if (!readable) warnings_.push_back(readable.error().message);
    return entry->second;
}

void TextureCache::note_file(const std::string& reference) {
    if (reference.empty() || !noted_.insert(reference).second) return;
    if (const Result<Path> path = find_texture(folder_, reference)) side_files_.push_back(full_path(*path));
}

TextureCache::Loader TextureCache::from_bytes(const std::string& name, std::string_view bytes) {
    const auto [entry, is_new] = known_.try_emplace(name);
    if (!is_new) return entry->second;
    const Result<> readable = check_image(bytes);
    if (readable) entry->second = decoded_once([copy = std::string(bytes)] { return decode_image(copy); });
    if (!readable) warnings_.push_back(fmt::format("texture {}: {}", excerpt(name), readable.error().message));
    return entry->second;
}

void load_textures(std::span<Material> materials, std::vector<std::string>& warnings) {
    for (Material& material : materials) {
        if (!material.texture_on_demand) continue;
        material.texture = std::exchange(material.texture_on_demand, nullptr)();
        if (!material.texture)
            warnings.push_back(fmt::format("the texture of material {} is damaged", excerpt(material.name)));
    }
}

Color from_linear(const glm::vec3& color) {
    const bool is_number = std::isfinite(color.r + color.g + color.b);
    return is_number ? to_color({pow(max(color, glm::vec3(0)), glm::vec3(1 / 2.2F)), 1}) : white;
}

}  // namespace hitlab
