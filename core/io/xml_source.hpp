#pragma once

#include <memory>
#include <pugixml.hpp>
#include <vector>

#include "core/base/result.hpp"

namespace hitlab {

/// An XML document that knows where each of its elements stands in its text. So a message can name the line, and an
/// edit can leave every other byte as it was.
class XmlSource {
public:
    /// From UTF-8.
    static Result<XmlSource> parse(std::string text);

    [[nodiscard]] pugi::xml_node root() const { return parsed_->document.document_element(); }
    [[nodiscard]] std::size_t line_of(pugi::xml_node element) const;

    // Edits must not overlap. Their text is taken as it is, with "\n" for a line break.

    /// `lines` are indented as the element is, and their tabs become the file's step of indentation.
    void replace(pugi::xml_node element, std::string_view lines);
    /// With its line, if it has that to itself.
    void remove(pugi::xml_node element);
    void insert_after(pugi::xml_node element, std::string_view lines);
    /// As the last of its children.
    void append_to(pugi::xml_node parent, std::string_view lines);
    /// `value` is escaped.
    void set_value(pugi::xml_attribute attribute, std::string_view value);

    /// As it stands in the text, but for the indentation that its lines share.
    [[nodiscard]] std::string text_of(pugi::xml_node element) const;
    /// With all edits. A declaration of another encoding than UTF-8 is put right.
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
    /// Nothing if something else comes before it on its line.
    [[nodiscard]] std::string_view indentation_of(pugi::xml_node element) const;
    [[nodiscard]] std::string indented(std::string_view lines, std::string_view indentation) const;

    std::string text_;
    std::unique_ptr<Parsed> parsed_;
    std::string line_break_, step_;
    std::vector<Splice> splices_;
};

}  // namespace hitlab
