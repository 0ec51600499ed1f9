#include "core/io/models/flat_readers.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab {
namespace {

// A binary STL is a title of 80 bytes, a count, and for each triangle a normal, three corners and two spare bytes.
constexpr std::size_t stl_title_bytes = 80, stl_header_bytes = 84, stl_facet_bytes = 50;

/// Many binary files also start with "solid", so the size decides first, and then the content.
bool is_text_stl(std::string_view bytes) {
    if (bytes.size() >= stl_header_bytes &&
        bytes.size() == stl_header_bytes + stl_facet_bytes * stored_as<std::uint32_t>(bytes.data() + stl_title_bytes))
        return false;
    std::string start = lower_case(bytes.substr(0, 1024));
    // UTF-16 and UTF-32 have zeros between their letters.
    return std::erase(start, '\0') == 0 || start.find("vertex") != std::string::npos;
}

/// Writers that stream leave the count at 0, and others pad the file.
Result<std::size_t> binary_facet_count(std::string_view bytes, std::vector<std::string>& warnings) {
    if (bytes.size() < stl_header_bytes) return fail("the file is cut off, or no STL: it is shorter than the header");
    const std::size_t stated = stored_as<std::uint32_t>(bytes.data() + stl_title_bytes);
    const std::size_t room = (bytes.size() - stl_header_bytes) / stl_facet_bytes;
    if (stated > room) {
        return fail("the file is cut off, or no STL: it has room for {} of its {} triangles", with_commas(room),
                    with_commas(stated));
    }
    const std::string_view rest = bytes.substr(stl_header_bytes + stated * stl_facet_bytes);
    if (rest.size() < stl_facet_bytes || rest.find_first_not_of(rest[0]) == std::string_view::npos) return stated;
    const bool is_only_text = std::ranges::none_of(rest, [](unsigned char c) { return c < '\t'; });
    if ((stated == 0 || rest.size() % stl_facet_bytes == 0) && !is_only_text) {
        warnings.push_back(fmt::format("its header counts {}, but it holds {}, which were all read",
                                       counted(stated, "triangle"), with_commas(room)));
        return room;
    }
    warnings.push_back(fmt::format("ignored {} after its last triangle", counted(rest.size(), "byte")));
    return stated;
}

/// Materialise Magics puts "COLOR=" and the default colour into the title, and five bits a channel into the spare
/// bytes.
void read_facet_colors(std::string_view bytes, Model& model) {
    assert(bytes.size() >= stl_header_bytes + model.mesh.triangles.size() * stl_facet_bytes);
    const std::size_t mark = bytes.substr(0, stl_title_bytes - 4).find("COLOR=");
    if (mark == std::string_view::npos) return;
    const auto default_color =
        stored_as<std::array<std::uint8_t, 3>>(bytes.data() + mark + 6, std::endian::native == std::endian::big);
    for (std::size_t i = 1; i <= model.mesh.triangles.size(); ++i) {
        const unsigned bits = stored_as<std::uint16_t>(bytes.data() + stl_header_bytes + i * stl_facet_bytes - 2);
        const Color own = to_color({glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0F, 1});
        model.colors.insert(
            model.colors.end(), 3,
            (bits & 0x8000) != 0 ? Color(default_color[0], default_color[1], default_color[2], 255) : own);
    }
}

Result<Model> parse_binary_stl(std::string_view bytes) {
    Model model;
    HITLAB_TRY(count, binary_facet_count(bytes, model.warnings));
    HITLAB_CHECK(check_triangle_count(count));
    Mesh& mesh = model.mesh;
    mesh.vertices.reserve(3 * count);
    mesh.triangles.reserve(count);
    glm::vec3 low(std::numeric_limits<float>::max()), high = -low;
    for (std::uint32_t i = 0; i < count; ++i) {
        const char* facet = bytes.data() + stl_header_bytes + i * stl_facet_bytes;
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            const char* at = facet + 12 * corner;
            const glm::vec3 point(stored_as<float>(at), stored_as<float>(at + 4), stored_as<float>(at + 8));
            // A quick test first, which a NaN fails too.
            if (!(std::abs(point.x) + std::abs(point.y) + std::abs(point.z) <= limits::coordinate)) {
                if (const Result<> valid = check_coordinate(point); !valid)
                    return fail("{}, triangle {}", valid.error().message, i + 1);
            }
            mesh.vertices.emplace_back(point);
            low = min(low, point);
            high = max(high, point);
        }
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    model.end_run(-1, -1);
    read_facet_colors(bytes, model);
    warn_of_lost_digits({low, high}, 5e-4, "a binary STL is stored", model.warnings);
    return model;
}

class TextStlReader {
public:
    TextStlReader(std::string_view text, Progress* progress) : text_(text), words_(text), progress_(progress) {}

    Result<Model> read() {
        for (std::string_view word = words_.word(); !word.empty(); word = words_.word()) {
            std::string keyword = lower_case(word);
            if (keyword == "end") keyword += lower_case(words_.word());
            HITLAB_CHECK(statement(keyword));
            const double done = static_cast<double>(word.data() - text_.data()) / static_cast<double>(text_.size());
            if (keyword == "endfacet" && !keep_going(progress_, done)) return fail("cancelled");
        }
        if (is_in_solid_ || is_in_facet_) return fail("the file is cut off: it has no endsolid");
        end_solid();
        return std::move(model_);
    }

private:
    Result<> statement(std::string_view keyword) {
        if (keyword == "vertex") return vertex();
        if (keyword == "normal") {
            for (int i = 0; i < 3; ++i) words_.word();
            return {};
        }
        if (keyword == "outer" || keyword == "loop" || keyword == "outerloop") return {};
        HITLAB_CHECK(end_polygon());
        is_in_facet_ = keyword == "facet" || keyword == "endloop";
        if (is_in_facet_ || keyword == "endfacet") return {};
        if (keyword == "solid" || keyword == "endsolid") {
            end_solid();
            is_in_solid_ = keyword == "solid";
            const std::string_view name = take_name();
            if (is_in_solid_) name_ = name;
            return {};
        }
        if (keyword == "color" || keyword.starts_with('#') || keyword.starts_with("//")) {
            words_.skip(words_.rest_of_line());
            return {};
        }
        if (model_.mesh.vertices.empty() && !is_in_solid_)
            return fail("not an STL file: it starts with \"{}\"", excerpt(keyword));
        return fail("unknown word \"{}\", line {}", excerpt(keyword), words_.line());
    }

    /// Takes the rest of the line, up to the first facet if the whole file is on one line.
    std::string_view take_name() {
        const std::string_view line = words_.rest_of_line();
        const std::string_view name = line.substr(0, lower_case(line.substr(0, 1024)).find("facet normal"));
        words_.skip(name);
        return trim(name);
    }

    Result<> vertex() {
        Vec3 point(0);
        const std::size_t line = words_.line();
        for (int axis = 0; axis < 3; ++axis) {
            HITLAB_TRY(value, words_.number());
            point[axis] = value;
        }
        if (const Result<> valid = check_coordinate(point); !valid)
            return fail("{}, line {}", valid.error().message, line);
        corners_.push_back(static_cast<std::uint32_t>(model_.mesh.vertices.size()));
        model_.mesh.vertices.push_back(point);
        is_in_facet_ = true;
        return {};
    }

    Result<> end_polygon() {
        if (corners_.empty()) return {};
        if (corners_.size() < 3) return fail("a facet needs three vertices, line {}", words_.line());
        HITLAB_TRY(pieces, triangulator_.cut(model_.mesh.vertices, corners_));
        for (const auto& [a, b, c] : pieces) model_.mesh.triangles.push_back({corners_[a], corners_[b], corners_[c]});
        corners_.clear();
        return check_triangle_count(model_.mesh.triangles.size());
    }

    void end_solid() {
        const std::size_t runs = model_.runs.size();
        model_.end_run(name_.empty() ? -1 : static_cast<int>(model_.groups.size()), -1);
        if (model_.runs.size() > runs && !name_.empty()) model_.groups.push_back(name_);
        name_.clear();
    }

    std::string_view text_;
    WordReader words_;
    Progress* progress_;
    Model model_;
    PolygonTriangulator triangulator_;
    std::vector<std::uint32_t> corners_;
    std::string name_;
    bool is_in_solid_ = false, is_in_facet_ = false;
};

}  // namespace

Result<Model> parse_stl(std::string_view bytes, Progress* progress) {
    const bool is_text = is_text_stl(bytes);
    HITLAB_TRY(text, is_text ? transcode_text(std::string(bytes)) : std::string());
    HITLAB_TRY(model, is_text ? TextStlReader(text, progress).read() : parse_binary_stl(bytes));
    if (model.mesh.triangles.empty()) return fail("no faces (the file has no mesh)");
    return std::move(model);
}

}  // namespace hitlab
