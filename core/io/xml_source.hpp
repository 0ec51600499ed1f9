#pragma once

#include <memory>
#include <pugixml.hpp>
#include <vector>

#include "core/base/result.hpp"

namespace hitlab {

/// Decodes an XML file into valid UTF-8, following its byte-order mark or its declaration of ISO-8859-1.
Result<std::string> decode_xml(std::string bytes);

/// An XML document that knows the offset of each element in its text. So a message can name the line, and an edit
/// leaves every other byte unchanged.
class XmlSource {
public:
    /// Parses UTF-8 text.
    static Result<XmlSource> parse(std::string text);

    [[nodiscard]] pugi::xml_node root() const { return parsed_->document.document_element(); }
    [[nodiscard]] std::size_t line_of(pugi::xml_node element) const;

    // Edits must not overlap. Their text is inserted without escaping, with "\n" for a line break.

    /// Replaces an element or a comment. `lines` get its indentation, and each tab in them becomes one level of the
    /// file's indentation.
    void replace(pugi::xml_node element, std::string_view lines);
    /// Removes an element, and its line too if nothing else is on that.
    void remove(pugi::xml_node element);
    void insert_after(pugi::xml_node element, std::string_view lines);
    void insert_before(pugi::xml_node element, std::string_view lines);
    /// Inserts `lines` after the last child element of `parent`.
    void append_to(pugi::xml_node parent, std::string_view lines);
    /// Escapes `value`, which must have only characters that XML allows.
    void set_value(pugi::xml_attribute attribute, std::string_view value);
    /// Sets an attribute likewise, and adds it after the others if the element lacks it.
    void set_attribute(pugi::xml_node element, const char* name, std::string_view value);

    /// Returns an element's source text, without the indentation that its lines share.
    [[nodiscard]] std::string text_of(pugi::xml_node element) const;
    /// Returns the same for what is between an element's tags.
    [[nodiscard]] std::string content_of(pugi::xml_node element) const;
    /// Returns the text with all edits applied. A declared encoding is changed to UTF-8.
    [[nodiscard]] std::string edited_text() const;

private:
    /// The document points into the buffer, so neither may move.
    struct Parsed {
        std::string buffer;
        pugi::xml_document document;
    };
    struct Splice {
        std::size_t start, end;
        std::string text;
    };

    [[nodiscard]] std::size_t end_of(pugi::xml_node element) const;
    [[nodiscard]] Splice value_splice(pugi::xml_attribute attribute, std::string_view value) const;
    /// Returns an empty string if the element is not the first thing on its line.
    [[nodiscard]] std::string_view indentation_of(pugi::xml_node element) const;
    [[nodiscard]] std::string indented(std::string_view lines, std::string_view indentation) const;

    std::string text_;
    std::unique_ptr<Parsed> parsed_;
    std::string line_break_, step_;
    std::vector<Splice> splices_;
};

}  // namespace hitlab
