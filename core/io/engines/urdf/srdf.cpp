// Updates the pairs of an SRDF. A comment in it lists the pairs that hitlab has written. An entry that is not on that
// list is the user's, and a pair on the list that has no entry was taken out by the user.

#include "core/base/text.hpp"
#include "core/io/engines/robot_writers.hpp"
#include "core/io/engines/xml.hpp"
#include "core/io/xml_source.hpp"
#include "core/robot/robot.hpp"

namespace hitlab::writers {
namespace {

/// MoveIt's names for the reasons, in the order of PairClass.
constexpr std::array<std::string_view, 5> srdf_reasons{"Adjacent", "Always", "Never", "Default", "Default"};
constexpr std::string_view record_title = "hitlab's pairs.";

/// Two links in alphabetical order, named as the record spells them.
using SrdfPair = std::pair<std::string, std::string>;
/// The reason of each pair.
using SrdfRecord = std::map<SrdfPair, std::string>;

/// Percent-encodes a name, since a comment cannot hold "--" and the record is split at spaces.
std::string recorded_name(std::string_view name) {
    std::string word;
    for (const unsigned char c : name) {
        const bool is_plain = c < 0x80 && (std::isalnum(c) != 0 || c == '_');
        word += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    }
    return word;
}

SrdfPair srdf_pair(std::string_view first, std::string_view second) {
    return std::minmax({recorded_name(first), recorded_name(second)});
}

SrdfPair srdf_pair(pugi::xml_node entry) {
    return srdf_pair(entry.attribute("link1").value(), entry.attribute("link2").value());
}

/// Each line is a reason, a link, a colon, and the links that it is paired with.
SrdfRecord read_srdf_record(std::string_view text) {
    SrdfRecord record;
    while (!text.empty()) {
        const std::vector<std::string_view> words = split(trim(take_line(text)), ' ');
        if (words.size() < 3 || !words[1].ends_with(':')) continue;
        const std::string first(words[1].substr(0, words[1].size() - 1));
        for (std::size_t i = 2; i < words.size(); ++i) record[{first, std::string(words[i])}] = words[0];
    }
    return record;
}

std::string srdf_record_text(const SrdfRecord& record) {
    std::map<std::string, std::string> lines;
    for (const auto& [pair, reason] : record) lines[fmt::format("{} {}:", reason, pair.first)] += " " + pair.second;
    std::string text = fmt::format(
        "<!-- {} It changes no other entry, and does not put back one of these that you take out.", record_title);
    for (const auto& [start, links] : lines) text += fmt::format("\n\t{}{}", start, links);
    return text + "\n-->";
}

std::string empty_srdf(const Robot& robot) {
    pugi::xml_document document;
    add_declaration(document);
    document.append_child(pugi::node_comment).set_value(" Made by hitlab. ");
    add_element(document, "robot", {{"name", robot.name}});
    return print_xml(document);
}

class SrdfUpdate {
public:
    SrdfUpdate(const Robot& robot, const SelfCollision& self_collision, XmlSource& xml)
        : robot_(robot), self_collision_(self_collision), xml_(xml) {
        comment_ = xml.root().find_child([](pugi::xml_node node) {
            return node.type() == pugi::node_comment && trim(node.value()).starts_with(record_title);
        });
        record_ = read_srdf_record(comment_.value());
        for (int link = 0; link < robot.link_count(); ++link) links_.insert(recorded_name(robot.link_name(link)));
        for (const PairFinding& pair : self_collision.pairs) findings_[names_of(pair)] = &pair;
        for (const pugi::xml_node entry : xml.root().children("enable_collisions")) enabled_.insert(srdf_pair(entry));
    }

    void apply(std::vector<std::string>& notes) {
        const SrdfRecord written = record_;
        for (const pugi::xml_node entry : xml_.root().children("disable_collisions")) review(entry, written);
        pugi::xml_document added;
        for (const PairFinding& pair : self_collision_.pairs) {
            if (pair.is_ignored()) add(pair, added);
        }
        std::vector<std::string> lines;
        if (added.first_child()) lines.push_back(print_xml_edit(added));
        if (comment_) xml_.replace(comment_, srdf_record_text(record_));
        if (!comment_) lines.push_back(srdf_record_text(record_));
        if (!lines.empty()) xml_.append_to(xml_.root(), join(lines, "\n"));
        note(notes, touching_, "can touch, but your entry in the SRDF turns off their test, and it stays");
        note(notes, left_out_, "need no test, but your SRDF leaves them out, and so they are still tested");
    }

private:
    [[nodiscard]] SrdfPair names_of(const PairFinding& pair) const {
        return srdf_pair(robot_.link_name(pair.links.first), robot_.link_name(pair.links.second));
    }
    static std::string reason_of(const PairFinding& pair) {
        return std::string(srdf_reasons.at(static_cast<std::size_t>(pair.verdict)));
    }

    void review(pugi::xml_node entry, const SrdfRecord& written) {
        const SrdfPair pair = srdf_pair(entry);
        if (!links_.contains(pair.first) || !links_.contains(pair.second)) return;
        const std::string reason = entry.attribute("reason").value();
        const PairFinding* finding = findings_.contains(pair) ? findings_[pair] : nullptr;
        const auto recorded = written.find(pair);
        present_.insert(pair);
        if (recorded == written.end() || recorded->second != reason) {
            record_.erase(pair);
            if (reason == "Never") sampled_.insert({pair.first, pair.second});
            if (finding && !finding->is_ignored() && (reason == "Never" || reason == "Always"))
                touching_.push_back(finding);
        } else if (!finding || !finding->is_ignored() || enabled_.contains(pair)) {
            xml_.remove(entry);
            record_.erase(pair);
        } else if (reason != reason_of(*finding)) {
            xml_.set_value(entry.attribute("reason"), record_[pair] = reason_of(*finding));
        }
    }

    void add(const PairFinding& finding, pugi::xml_node entries) {
        const SrdfPair pair = names_of(finding);
        if (present_.contains(pair) || enabled_.contains(pair)) return;
        // Without a record, a pair counts as taken out if the file has other Never pairs of both of its links.
        const bool was_sampled = !comment_ && finding.verdict == PairClass::never && sampled_.contains(pair.first) &&
                                 sampled_.contains(pair.second);
        if (!record_.try_emplace(pair, reason_of(finding)).second || was_sampled) return left_out_.push_back(&finding);
        add_element(entries, "disable_collisions",
                    {{"link1", robot_.link_name(finding.links.first)},
                     {"link2", robot_.link_name(finding.links.second)},
                     {"reason", reason_of(finding)}});
    }

    void note(std::vector<std::string>& notes, const std::vector<const PairFinding*>& pairs, const char* what) const {
        if (pairs.empty()) return;
        const LinkPair& links = pairs[0]->links;
        notes.push_back(fmt::format(R"("{}" and "{}" {}{})", excerpt(robot_.link_name(links.first)),
                                    excerpt(robot_.link_name(links.second)), what,
                                    pairs.size() > 1 ? "; likewise " + counted(pairs.size() - 1, "other pair") : ""));
    }

    const Robot& robot_;
    const SelfCollision& self_collision_;
    XmlSource& xml_;
    pugi::xml_node comment_;
    SrdfRecord record_;
    std::map<SrdfPair, const PairFinding*> findings_;
    /// The robot's links, and those of them that are in a Never pair of the user's.
    std::set<std::string> links_, sampled_;
    std::set<SrdfPair> enabled_, present_;
    std::vector<const PairFinding*> touching_, left_out_;
};

}  // namespace

Result<std::string> robot_srdf(const Robot& robot, const SelfCollision& self_collision, std::string older,
                               std::vector<std::string>& notes) {
    HITLAB_TRY(xml, XmlSource::parse(trim(older).empty() ? empty_srdf(robot) : std::move(older)));
    if (std::string_view(xml.root().name()) != "robot" || xml.root().child("link"))
        return fail("not an SRDF, so it is left as it is");
    SrdfUpdate(robot, self_collision, xml).apply(notes);
    return xml.edited_text();
}

}  // namespace hitlab::writers
