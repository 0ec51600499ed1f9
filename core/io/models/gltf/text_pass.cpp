#include "core/io/models/gltf/data.hpp"

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::gltf {
namespace {

class TextPass {
public:
    explicit TextPass(std::string_view text) : text_(text) { clean_.json.reserve(text.size()); }

    Result<CleanText> run() {
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (c == '"') {
                take_string();
            } else if (c == '-' || (c >= '0' && c <= '9')) {
                take_number();
            } else {
                HITLAB_CHECK(take_mark(c));
                ++at_;
            }
        }
        replace(text_.size(), text_.size(), "");
        return std::move(clean_);
    }

private:
    // The root's members are at depth 1, and those of the items of its lists at 3.
    static constexpr int root_depth = 1, item_depth = 3;
    /// tinygltf reads extras by recursion.
    static constexpr int deepest = 200;

    void replace(std::size_t from, std::size_t to, std::string_view by) {
        if (from < copied_) return;
        clean_.json.append(text_.substr(copied_, from - copied_)).append(by);
        copied_ = to;
    }

    void take_string() {
        const std::size_t start = ++at_;
        while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
        last_string_ = text_.substr(start, at_ - start);
        ++at_;
    }

    /// A whole number may be written as 1.0 or 1e2.
    void take_number() {
        const std::size_t start = at_;
        bool has_exponent = false;
        for (; at_ < text_.size(); ++at_) {
            const char c = text_[at_];
            has_exponent = has_exponent || c == 'e' || c == 'E';
            if (!(c >= '0' && c <= '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') break;
        }
        const std::string_view word = text_.substr(start, at_ - start);
        if (is_taken_out() || !(has_exponent || (word.ends_with('0') && word.find('.') != std::string_view::npos)))
            return;
        const double value = parse_number(word).value_or(0.5);
        if (value == std::floor(value) && std::abs(value) < 1e15)
            replace(start, at_, std::to_string(std::llround(value)));
    }

    [[nodiscard]] bool is_taken_out() const { return section_ == "buffers" || section_ == "images"; }

    Result<> take_mark(char mark) {
        if (mark == ':') return begin_member();
        if (mark == '{' || mark == '[') {
            if (++depth_ > deepest) return fail("its JSON is nested more than {} deep", deepest);
            if (depth_ == root_depth + 1) begin_section(mark);
            if (depth_ == item_depth) has_view_ = false;
        }
        if (mark == '}' || mark == ']') {
            if (depth_ == item_depth) end_item();
            if (depth_ == root_depth + 1) end_section();
            --depth_;
        }
        return {};
    }

    void begin_section(char mark) {
        section_start_ = at_;
        item_ = 0;
        if (mark == '{' && (section_ == "nodes" || section_ == "meshes")) clean_.is_version_1 = true;
    }

    void end_section() {
        if (!is_taken_out()) return;
        (section_ == "buffers" ? clean_.buffers : clean_.images) =
            text_.substr(section_start_, at_ + 1 - section_start_);
        replace(section_start_, at_ + 1, "[]");
    }

    void end_item() {
        if (section_ == "accessors" && !has_view_) {
            replace(at_, at_, R"(,"bufferView":0)");
            clean_.accessors_without_view.push_back(item_);
        }
        ++item_;
    }

    Result<> begin_member() {
        if (depth_ == root_depth) section_ = last_string_;
        if (depth_ != item_depth || clean_.is_version_1) return {};
        has_view_ = has_view_ || last_string_ == "bufferView";
        if (section_ != "nodes") return {};
        const std::string_view key = last_string_;
        const bool is_index = key == "mesh" || key == "skin";
        const bool is_list =
            key == "translation" || key == "rotation" || key == "scale" || key == "matrix" || key == "children";
        if (!is_index && !is_list) return {};
        // A later item that is no number leaves the list too short, which the reader sees.
        const std::size_t first = text_.find_first_not_of(" \t\r\n[", at_ + 1);
        if (first == std::string_view::npos) return {};
        const bool has_bracket = text_.substr(at_, first - at_).find('[') != std::string_view::npos;
        const bool is_number = text_[first] == '-' || (text_[first] >= '0' && text_[first] <= '9');
        const bool is_absent = text_[first] == (has_bracket ? ']' : 'n');
        if (is_absent || (is_number && has_bracket == is_list)) return {};
        return fail("nodes[{}].{}: expected {}", item_, key, is_list ? "a list of numbers" : "an index");
    }

    std::string_view text_;
    CleanText clean_;
    std::size_t at_ = 0, copied_ = 0, section_start_ = 0, item_ = 0;
    std::string_view last_string_, section_;
    int depth_ = 0;
    bool has_view_ = false;
};

}  // namespace

Result<CleanText> clean_text(std::string_view json) {
    return TextPass(json).run();
}

Result<Chunks> split_glb(std::string_view bytes) {
    assert(bytes.starts_with("glTF"));
    constexpr std::size_t file_header = 12, chunk_header = 8;
    if (bytes.size() < file_header + chunk_header) return fail("the file is cut off: it ends in its header");
    const auto version = stored_as<std::uint32_t>(bytes.data() + 4);
    if (version == 1) return Chunks{.is_version_1 = true};
    if (version != 2) return fail("it is a GLB of version {}, and hitlab reads 1 and 2", version);

    Chunks chunks;
    std::string_view rest = bytes.substr(file_header);
    while (rest.size() >= chunk_header && chunks.binary.empty()) {
        const std::size_t length = stored_as<std::uint32_t>(rest.data());
        const std::string_view type = rest.substr(4, 4);
        if (length > rest.size() - chunk_header) {
            return fail("the file is cut off: it has room for {} of a chunk's {} bytes",
                        with_commas(rest.size() - chunk_header), with_commas(length));
        }
        if (type == "JSON" && chunks.json.empty()) chunks.json = rest.substr(chunk_header, length);
        if (type.starts_with("BIN")) chunks.binary = rest.substr(chunk_header, length);
        rest.remove_prefix(chunk_header + length);
        // Some writers pad a chunk without counting that in its length.
        const std::size_t padding = (4 - length % 4) % 4;
        if (rest.size() >= padding + chunk_header && rest.substr(padding + 4).starts_with("BIN"))
            rest.remove_prefix(padding);
    }
    if (chunks.json.empty()) return fail("the GLB has no JSON chunk");
    chunks.json = chunks.json.substr(0, chunks.json.find_last_not_of('\0') + 1);
    return chunks;
}

}  // namespace hitlab::gltf
