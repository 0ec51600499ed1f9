#include "core/io/models/flat_readers.hpp"

#include "core/base/text.hpp"
#include "core/io/models/ply_header.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab {
namespace ply {
namespace {

/// Reads the items of the elements after a header, one at a time.
class ItemReader {
public:
    explicit ItemReader(const Header& header)
        : header_(header), rest_(header.body), words_(header.body, header.lines + 1) {}

    Result<> read(const Element& element) {
        values_.clear();
        starts_.clear();
        for (const Property& property : element.properties) {
            double length = 1;
            if (property.length_type) HITLAB_CHECK(take(*property.length_type, length));
            if (!(length >= 0 && length <= static_cast<double>(header_.body.size()) && length == std::floor(length)))
                return fail("a list of {} values, which the file cannot hold", length);
            starts_.push_back(values_.size());
            for (auto left = static_cast<std::size_t>(length); left > 0; --left)
                HITLAB_CHECK(take(property.type, values_.emplace_back()));
        }
        starts_.push_back(values_.size());
        return header_.is_text ? end_line() : Result<>();
    }

    // These return a property of the last item.
    [[nodiscard]] double value(int property) const { return values_[starts_[property]]; }
    [[nodiscard]] std::span<const double> list(int property) const {
        return std::span(values_).subspan(starts_[property], starts_[property + 1] - starts_[property]);
    }

    /// Warns of data that the header does not declare.
    void add_warnings(std::vector<std::string>& warnings) {
        if (has_long_lines_)
            warnings.emplace_back("ignored values that the header does not declare, at the ends of lines");
        const bool has_more = header_.is_text
                                  ? !words_.word().empty()
                                  : rest_.find_first_not_of(std::string_view("\r\n\0", 3)) != std::string_view::npos;
        if (has_more) warnings.emplace_back("ignored data after the last element; the header's counts may be too low");
    }

private:
    Result<> take(Type type, double& value) {
        if (header_.is_text) {
            HITLAB_TRY(number, words_.number());
            if (first_line_ == 0) first_line_ = words_.line();
            value = number;
            return {};
        }
        if (rest_.size() < size_of(type)) return fail("the file is cut off");
        value = decode(type, rest_.data(), header_.is_big_endian);
        rest_.remove_prefix(size_of(type));
        return {};
    }

    static double decode(Type type, const char* at, bool big_endian) {
        switch (type) {
            case Type::int8: return stored_as<std::int8_t>(at);
            case Type::uint8: return stored_as<std::uint8_t>(at);
            case Type::int16: return stored_as<std::int16_t>(at, big_endian);
            case Type::uint16: return stored_as<std::uint16_t>(at, big_endian);
            case Type::int32: return stored_as<std::int32_t>(at, big_endian);
            case Type::uint32: return stored_as<std::uint32_t>(at, big_endian);
            case Type::int64: return static_cast<double>(stored_as<std::int64_t>(at, big_endian));
            case Type::uint64: return static_cast<double>(stored_as<std::uint64_t>(at, big_endian));
            case Type::float32: return stored_as<float>(at, big_endian);
            case Type::float64: return stored_as<double>(at, big_endian);
        }
        return 0;
    }

    /// An item may span several lines, but must end at a line's end. Otherwise one missing value would shift all that
    /// follows.
    Result<> end_line() {
        const std::size_t first_line = std::exchange(first_line_, 0);
        const std::string_view more = words_.rest_of_line();
        if (more.empty()) return {};
        if (first_line != words_.line()) return fail("fewer values than the header declares, line {}", first_line);
        has_long_lines_ = true;
        words_.skip(more);
        return {};
    }

    const Header& header_;
    std::string_view rest_;
    WordReader words_;
    std::vector<double> values_;
    std::vector<std::size_t> starts_;
    std::size_t first_line_ = 0;
    bool has_long_lines_ = false;
};

class ModelReader {
public:
    ModelReader(const Header& header, Progress* progress) : header_(header), items_(header), progress_(progress) {}

    Result<Model> read() {
        for (const Element& element : header_.elements) HITLAB_CHECK(read_element(element));
        items_.add_warnings(model_.warnings);
        HITLAB_CHECK(cut_faces());
        if (model_.mesh.triangles.empty())
            return fail("no faces ({})",
                        model_.mesh.vertices.empty() ? "the file has no mesh" : "a point cloud, or lines only");
        if (has_float_points_)
            warn_of_lost_digits(model_.mesh.bounds(), 5e-4, "its points are stored", model_.warnings);
        return std::move(model_);
    }

private:
    Result<> for_each_item(const Element& element, const auto& use) {
        for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
            Result<> done = items_.read(element);
            if (done) done = use();
            if (!done)
                return fail("{} ({} {} of {})", done.error().message, excerpt(element.name), i + 1, element.count);
            if (i % 65536 == 0 && !keep_going(progress_, static_cast<double>(i) / static_cast<double>(element.count)))
                return fail("cancelled");
        }
        return {};
    }

    Result<> read_element(const Element& element) {
        if (element.name == "vertex" && element.count > 0) return read_vertices(element);
        const bool are_strips = element.name == "tristrips";
        if (element.count == 0 || (element.name != "face" && !are_strips))
            return for_each_item(element, [] { return Result<>(); });
        const int corners = element.find({"vertex_indices", "vertex_index", "vertex_ids", "vertices"}, true);
        const int uvs = element.find({"texcoord"}, true);
        if (corners < 0) return fail("element {} has no list vertex_indices", element.name);
        if (are_strips) return for_each_item(element, [&] { return add_strips(items_.list(corners)); });
        HITLAB_CHECK(check_triangle_count(element.count));
        return for_each_item(element, [&] {
            return add_face(items_.list(corners), uvs < 0 ? std::span<const double>() : items_.list(uvs));
        });
    }

    Result<> read_vertices(const Element& element) {
        assert(element.count > 0);
        const glm::ivec3 point(element.find({"x"}), element.find({"y"}), element.find({"z"}));
        const glm::ivec3 normal(element.find({"nx"}), element.find({"ny"}), element.find({"nz"}));
        const glm::ivec3 color(element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
                               element.find({"blue", "b", "diffuse_blue"}));
        const glm::ivec2 uv(element.find({"s", "u", "texture_u", "texture_s"}),
                            element.find({"t", "v", "texture_v", "texture_t"}));
        const auto has = [](const auto& properties) { return all(greaterThanEqual(properties, properties * 0)); };
        const auto vector_of = [&](const glm::ivec3& at) {
            return Vec3(items_.value(at.x), items_.value(at.y), items_.value(at.z));
        };
        if (!has(point)) return fail("its vertices lack one of x, y and z");
        if (!model_.mesh.vertices.empty()) return fail("it has two lists of vertices");
        has_float_points_ = !header_.is_text && element.properties[point.x].type == Type::float32;
        const Type color_type = has(color) ? element.properties[color.x].type : Type::uint8;
        const double full_color = color_type >= Type::float32 ? 1 : color_type == Type::uint16 ? 65535 : 255;

        model_.mesh.vertices.reserve(element.count);
        return for_each_item(element, [&] {
            if (has(normal)) model_.normals.values.push_back(transformed_normal(Mat3(1), vector_of(normal)));
            if (has(color))
                model_.colors.push_back(is_finite(vector_of(color)) ? to_color({vector_of(color) / full_color, 1})
                                                                    : white);
            if (has(uv)) model_.uvs.values.emplace_back(items_.value(uv.x), 1 - items_.value(uv.y));
            return check_coordinate(model_.mesh.vertices.emplace_back(vector_of(point)));
        });
    }

    Result<> add_face(std::span<const double> corners, std::span<const double> uvs) {
        if (uvs.size() == 2 * corners.size() && !uvs.empty()) {
            corner_uvs_.resize(corners_.size());
            for (std::size_t i = 0; i < uvs.size(); i += 2) corner_uvs_.emplace_back(uvs[i], 1 - uvs[i + 1]);
        }
        for (const double corner : corners) {
            if (!(corner >= 0 && corner < 4e9 && corner == std::floor(corner)))
                return fail("vertex index {} out of range", corner);
            corners_.push_back(static_cast<std::uint32_t>(corner));
        }
        face_sizes_.push_back(static_cast<std::uint32_t>(corners.size()));
        return check_triangle_count(triangle_count_ += std::max<std::size_t>(corners.size(), 2) - 2);
    }

    /// -1 starts another strip. Every second triangle is reversed, and degenerate ones are dropped.
    Result<> add_strips(std::span<const double> strip) {
        std::size_t start = 0;
        for (std::size_t i = 0; i < strip.size(); ++i) {
            if (strip[i] == -1) start = i + 1;
            if (i < start + 2 || strip[i] == strip[i - 1] || strip[i] == strip[i - 2] || strip[i - 1] == strip[i - 2])
                continue;
            const std::size_t odd = (i - start) % 2;
            HITLAB_CHECK(add_face(std::array{strip[i - 2 + odd], strip[i - 1 - odd], strip[i]}, {}));
        }
        return {};
    }

    /// This runs last, since faces may come before their vertices.
    Result<> cut_faces() {
        Mesh& mesh = model_.mesh;
        const bool has_corner_uvs = !corner_uvs_.empty();
        mesh.triangles.reserve(face_sizes_.size());
        PolygonTriangulator triangulator;
        std::uint32_t first = 0;
        for (const std::uint32_t size : face_sizes_) {
            const auto corners = std::span(corners_).subspan(first, size);
            HITLAB_TRY(pieces, triangulator.cut(mesh.vertices, corners));
            for (const auto& [a, b, c] : pieces) {
                mesh.triangles.push_back({corners[a], corners[b], corners[c]});
                if (has_corner_uvs) model_.uvs.indices.push_back({first + a, first + b, first + c});
            }
            first += size;
        }
        if (has_corner_uvs) {
            corner_uvs_.resize(corners_.size());
            model_.uvs.values = std::move(corner_uvs_);
        } else if (!model_.uvs.values.empty()) {
            model_.uvs.indices = mesh.triangles;
        }
        if (!model_.normals.values.empty()) model_.normals.indices = mesh.triangles;
        return {};
    }

    const Header& header_;
    ItemReader items_;
    Progress* progress_;
    Model model_;
    std::vector<std::uint32_t> corners_, face_sizes_;
    std::vector<glm::vec2> corner_uvs_;
    std::size_t triangle_count_ = 0;
    bool has_float_points_ = false;
};

}  // namespace
}  // namespace ply

Result<Model> parse_ply(std::string_view bytes, const std::optional<Path>& folder, Progress* progress) {
    // A binary body must stay as it is, so only UTF-16 and UTF-32 are transcoded.
    const bool is_plain = lower_case(bytes.substr(0, 16)).find("ply") != std::string::npos;
    HITLAB_TRY(text, is_plain ? std::string() : transcode_text(std::string(bytes)));
    HITLAB_TRY(header, ply::parse_header(is_plain ? without_byte_order_marks(bytes) : text));
    HITLAB_TRY(model, ply::ModelReader(header, progress).read());
    if (folder && !header.texture_file.empty()) {
        TextureCache::Loader texture =
            TextureCache(*folder, model.warnings, model.side_files).from_file(header.texture_file);
        if (texture) model.materials.push_back({header.texture_file, white, nullptr, std::move(texture)});
    }
    model.end_run(-1, model.materials.empty() ? -1 : 0);
    return std::move(model);
}

}  // namespace hitlab
