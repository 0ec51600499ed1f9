#include "core/io/xml_source.hpp"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// Returns a node's offset in the text. pugixml gives that of its name or value, which follows the opening mark.
std::size_t xml_start_of(pugi::xml_node node) {
    std::string_view mark;
    switch (node.type()) {
        case pugi::node_element: mark = "<"; break;
        case pugi::node_comment: mark = "<!--"; break;
        case pugi::node_cdata: mark = "<![CDATA["; break;
        case pugi::node_pi:
        case pugi::node_declaration: mark = "<?"; break;
        default: break;
    }
    return static_cast<std::size_t>(node.offset_debug()) - mark.size();
}

std::size_t xml_line_at(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return 1 + static_cast<std::size_t>(std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')));
}

bool is_xml_element(pugi::xml_node node) {
    return node.type() == pugi::node_element;
}

/// Returns `value` as pugixml writes it between the quotes of an attribute.
std::string escaped_value(std::string_view value, char quote) {
    assert(quote == '"' || quote == '\'');
    pugi::xml_document document;
    document.append_child("a").append_attribute("a") = std::string(value).c_str();
    std::ostringstream stream;
    document.print(stream, "",
                   quote == '"' ? pugi::format_raw : pugi::format_raw | pugi::format_attribute_single_quote);
    const std::string text = std::move(stream).str();
    const std::size_t start = text.find(quote) + 1;
    return text.substr(start, text.rfind(quote) - start);
}

}  // namespace

Result<std::string> decode_xml(std::string bytes) {
    // pugixml detects the encoding, but cannot return the converted text.
    const std::string_view prolog = std::string_view(bytes).substr(0, 256);
    const pugi::xml_encoding encoding = pugi::xml_document().load_buffer(prolog.data(), prolog.size()).encoding;
    return encoding == pugi::encoding_latin1 ? latin1_to_utf8(bytes) : decode_text(std::move(bytes));
}

Result<XmlSource> XmlSource::parse(std::string text) {
    XmlSource source;
    source.text_ = std::move(text);
    source.parsed_ = std::make_unique<Parsed>();
    std::string& buffer = source.parsed_->buffer = source.text_;
    // With every kind of node kept, an element ends where the next node starts.
    const pugi::xml_parse_result result = source.parsed_->document.load_buffer_inplace(
        buffer.data(), buffer.size(), pugi::parse_full | pugi::parse_ws_pcdata, pugi::encoding_utf8);
    if (!result) {
        return fail("the file is cut off, or not valid XML: {}, line {}", lower_case(result.description()),
                    xml_line_at(source.text_, static_cast<std::size_t>(result.offset)));
    }
    for (pugi::xml_node next = source.root().next_sibling(); next; next = next.next_sibling()) {
        if (is_xml_element(next))
            return fail("line {}: <{}> comes after the end of <{}>", source.line_of(next), excerpt(next.name()),
                        excerpt(source.root().name()));
    }
    source.line_break_ = source.text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    const pugi::xml_node first = source.root().find_child(is_xml_element);
    source.step_ = first && !source.indentation_of(first).empty() ? source.indentation_of(first) : "  ";
    return source;
}

std::size_t XmlSource::line_of(pugi::xml_node element) const {
    return xml_line_at(text_, xml_start_of(element));
}

std::size_t XmlSource::end_of(pugi::xml_node element) const {
    assert(is_xml_element(element) || element.type() == pugi::node_comment);
    const pugi::xml_node next = element.next_sibling();
    // Whitespace outside the root is not stored as a node.
    if (element == root()) return text_.rfind('>', next ? xml_start_of(next) : text_.size()) + 1;
    return next ? xml_start_of(next) : text_.rfind("</", end_of(element.parent()) - 1);
}

std::string_view XmlSource::indentation_of(pugi::xml_node element) const {
    const std::string_view before = std::string_view(text_).substr(0, xml_start_of(element));
    const std::size_t last = before.find_last_not_of(" \t");
    const bool starts_line = last != std::string_view::npos && (before[last] == '\n' || before[last] == '\r');
    return starts_line ? before.substr(last + 1) : std::string_view();
}

std::string XmlSource::indented(std::string_view lines, std::string_view indentation) const {
    return replace_all(replace_all(std::string(lines), "\t", step_), "\n", line_break_ + std::string(indentation));
}

void XmlSource::replace(pugi::xml_node element, std::string_view lines) {
    splices_.push_back({xml_start_of(element), end_of(element), indented(lines, indentation_of(element))});
}

void XmlSource::remove(pugi::xml_node element) {
    std::size_t start = xml_start_of(element);
    const std::size_t end = end_of(element);
    const std::size_t line_start = start - indentation_of(element).size();
    if (text_[line_start - 1] == '\n' && (text_[end] == '\n' || text_[end] == '\r'))
        start = line_start - (text_[line_start - 2] == '\r' ? 2 : 1);
    splices_.push_back({start, end, ""});
}

void XmlSource::insert_after(pugi::xml_node element, std::string_view lines) {
    std::size_t end = end_of(element);
    // A comment on the same line is about the element, and stays beside it.
    const std::size_t next = std::min(text_.find_first_not_of(" \t", end), text_.size());
    if (text_.compare(next, 4, "<!--") == 0) end = text_.find("-->", next + 4) + 3;
    splices_.push_back({end, end, indented("\n" + std::string(lines), indentation_of(element))});
}

void XmlSource::insert_before(pugi::xml_node element, std::string_view lines) {
    const std::size_t start = xml_start_of(element);
    splices_.push_back({start, start, indented(std::string(lines) + "\n", indentation_of(element))});
}

void XmlSource::append_to(pugi::xml_node parent, std::string_view lines) {
    pugi::xml_node last = parent.last_child();
    while (last && !is_xml_element(last)) last = last.previous_sibling();
    if (last) return insert_after(last, lines);

    const std::string outer(indentation_of(parent));
    const std::string content = indented("\n" + std::string(lines), outer + step_) + line_break_ + outer;
    const std::size_t end = end_of(parent);
    if (text_[end - 2] == '/') {
        splices_.push_back({end - 2, end, fmt::format(">{}</{}>", content, parent.name())});
    } else {
        const std::size_t closing = text_.rfind("</", end - 1);
        splices_.push_back({text_.find_last_not_of(" \t\r\n", closing - 1) + 1, closing, content});
    }
}

XmlSource::Splice XmlSource::value_splice(pugi::xml_attribute attribute, std::string_view value) const {
    const auto start = static_cast<std::size_t>(attribute.value() - parsed_->buffer.data());
    assert(start > 0 && start < text_.size());
    const char quote = text_[start - 1];
    return {start, text_.find(quote, start), escaped_value(value, quote)};
}

void XmlSource::set_value(pugi::xml_attribute attribute, std::string_view value) {
    splices_.push_back(value_splice(attribute, value));
}

void XmlSource::set_attribute(pugi::xml_node element, const char* name, std::string_view value) {
    if (const pugi::xml_attribute old = element.attribute(name)) return set_value(old, value);
    const pugi::xml_attribute last = element.last_attribute();
    const std::size_t end =
        last ? value_splice(last, "").end + 1 : xml_start_of(element) + 1 + std::strlen(element.name());
    splices_.push_back({end, end, fmt::format(" {}=\"{}\"", name, escaped_value(value, '"'))});
}

std::string XmlSource::content_of(pugi::xml_node element) const {
    if (!element.first_child()) return "";
    const std::size_t start = xml_start_of(element.first_child()), end = text_.rfind("</", end_of(element) - 1);
    const std::string lines = replace_all(text_.substr(start, end - start), "\r\n", "\n");
    return std::string(trim(replace_all(lines, "\n" + std::string(indentation_of(element)) + step_, "\n")));
}

std::string XmlSource::text_of(pugi::xml_node element) const {
    const std::size_t start = xml_start_of(element);
    return replace_all(replace_all(text_.substr(start, end_of(element) - start), "\r\n", "\n"),
                       "\n" + std::string(indentation_of(element)), "\n");
}

std::string XmlSource::edited_text() const {
    std::vector<Splice> splices = splices_;
    const pugi::xml_node declaration = parsed_->document.first_child();
    const pugi::xml_attribute encoding = declaration.attribute("encoding");
    if (declaration.type() == pugi::node_declaration && encoding && lower_case(encoding.value()) != "utf-8")
        splices.push_back(value_splice(encoding, "UTF-8"));
    std::ranges::stable_sort(splices, {}, [](const Splice& splice) { return std::pair(splice.start, splice.end); });
    std::string result;
    std::size_t copied = 0;
    for (const Splice& splice : splices) {
        assert(splice.start >= copied);
        result.append(text_, copied, splice.start - copied).append(splice.text);
        copied = splice.end;
    }
    return result.append(text_, copied);
}

}  // namespace hitlab
