// Evaluates a DAE's animations, by the COLLADA 1.4.1 and 1.5 specifications.

#include <set>

#include "core/base/text.hpp"
#include "core/io/models/assimp/clip_sampler.hpp"
#include "core/io/models/assimp/dae_index.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::assimp {
namespace {

constexpr std::size_t matrix_numbers = 16;
/// A scale of 0 would lose the node's rotation.
constexpr double smallest_dae_scale = 1e-6;
/// Files with four digits have this much shear from rounding alone.
constexpr double negligible_shear = 2e-3;

Affine from_rows(std::span<const double> numbers) {
    return from_columns([&](std::size_t i) { return numbers[i % 4 * 4 + i / 4]; });
}

/// A <source> of numbers, as rows.
struct DaeTable {
    std::vector<double> numbers;
    std::size_t width = 1, offset = 0, rows = 0;

    DaeTable(const DaeIndex& index, pugi::xml_node sampler, const char* semantic) {
        const pugi::xml_node array = index.input(sampler, semantic);
        const pugi::xml_node accessor = array.parent().child("technique_common").child("accessor");
        numbers = numbers_in(array);
        width = std::max(accessor.attribute("stride").as_uint(1), 1U);
        offset = std::min<std::size_t>(accessor.attribute("offset").as_uint(), numbers.size());
        rows = std::min<std::size_t>((numbers.size() - offset) / width, accessor.attribute("count").as_uint(~0U));
    }
    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
        return numbers[offset + row * width + column];
    }
};

/// `name` is COLLADA 1.5's attribute, and `extra` the element that Maya's exporters write.
Curve::Extrapolation dae_extrapolation(const DaeIndex& index, pugi::xml_node sampler, const char* name,
                                       const char* extra) {
    using Mode = Curve::Extrapolation::Mode;
    std::string_view text = sampler.attribute(name).value();
    for (const char* semantic : {"INPUT", "OUTPUT"}) {
        const pugi::xml_node holder = index.input(sampler, semantic).parent();
        if (text.empty()) text = holder.find_child_by_attribute("technique", "profile", "MAYA").child_value(extra);
    }
    if (text == "GRADIENT" || text == "LINEAR") return {Mode::slope};
    if (text == "CYCLE") return {Mode::repeat};
    if (text == "CYCLE_RELATIVE") return {Mode::repeat_with_offset};
    return {text == "OSCILLATE" ? Mode::mirror : Mode::constant};
}

/// A tangent has a time and a value for each of the sampler's numbers, or only a value. Bezier gives the control point,
/// and Hermite the derivative by the segment's parameter. `span` is negative towards the key before.
Curve::Handle dae_handle(const DaeTable& tangents, std::size_t row, std::size_t column, bool has_times, bool is_hermite,
                         const Curve::Key& key, double span) {
    const double value = tangents.at(row, has_times ? 2 * column + 1 : column);
    const double third = std::copysign(1.0 / 3, span);
    double run = span / 3;
    if (has_times) run = is_hermite ? tangents.at(row, 2 * column) * third : tangents.at(row, 2 * column) - key.seconds;
    const double rise = is_hermite ? value * third : value - key.value;
    // A handle without length in time is vertical. It is tilted slightly, so that it has a slope.
    constexpr double shortest_share = 1e-9;
    const double share = std::clamp(run / span, shortest_share, 1.0);
    return {share, rise / (std::max(run / span, shortest_share) * span)};
}

/// Returns a curve for each number of a sampler's output.
Result<std::vector<Curve>> read_sampler(const DaeIndex& index, pugi::xml_node sampler) {
    const DaeTable times(index, sampler, "INPUT"), values(index, sampler, "OUTPUT");
    const DaeTable in(index, sampler, "IN_TANGENT"), out(index, sampler, "OUT_TANGENT");
    if (times.rows == 0 || values.rows != times.rows || values.width > matrix_numbers)
        return fail("a sampler has {} times and {} values", times.rows, values.rows);
    const bool has_tangents = in.rows > 0 || out.rows > 0;
    const bool has_times = in.width == 2 * values.width;
    const bool has_fitting_tangents = in.rows >= times.rows && out.rows >= times.rows && in.width == out.width &&
                                      (has_times || in.width == values.width);
    std::vector<Curve> curves(values.width, {{},
                                             dae_extrapolation(index, sampler, "pre_behavior", "pre_infinity"),
                                             dae_extrapolation(index, sampler, "post_behavior", "post_infinity")});
    for (std::size_t column = 0; column < curves.size(); ++column) {
        std::vector<Curve::Key>& keys = curves[column].keys;
        for (std::size_t i = 0; i < times.rows; ++i) keys.push_back({times.at(i, 0), values.at(i, column)});
        WordReader words(index.input(sampler, "INTERPOLATION").child_value());
        std::string_view type = "LINEAR";
        for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
            if (const std::string_view word = words.word(); !word.empty()) type = word;
            Curve::Key &key = keys[i], &next = keys[i + 1];
            const double span = next.seconds - key.seconds;
            const bool is_curved = type == "BEZIER" || type == "HERMITE";
            if (!is_curved && type != "LINEAR" && type != "STEP")
                return fail("it has {} keys, which are not supported", excerpt(type));
            if (type == "STEP" || !(span > 0)) {
                key.interpolation = Curve::Interpolation::step;
            } else if (is_curved && has_tangents) {
                if (!has_fitting_tangents) return fail("a sampler's tangents do not go with its keys");
                key.interpolation = Curve::Interpolation::bezier;
                key.out = dae_handle(out, i, column, has_times, type == "HERMITE", key, span);
                next.in = dae_handle(in, i + 1, column, has_times, type == "HERMITE", next, -span);
            } else {
                key.out.slope = next.in.slope = (next.value - key.value) / span;
            }
        }
        HITLAB_CHECK(curves[column].check());
    }
    return curves;
}

/// One of the elements whose product is a node's transform.
struct DaeElement {
    std::string_view kind;
    std::array<double, matrix_numbers> numbers{};
    std::array<const Curve*, matrix_numbers> curves{};
    /// For a matrix whose changing numbers all have their keys at the same times, one of their curves.
    const Curve* timing = nullptr;

    [[nodiscard]] DaeElement with_timing() const {
        DaeElement timed = *this;
        for (const Curve* curve : curves) {
            if (kind != "matrix" || !curve || curve->is_constant()) continue;
            if (!timed.timing) timed.timing = curve;
            const auto is_alike = [](const Curve::Key& a, const Curve::Key& b) {
                return a.seconds == b.seconds && a.interpolation == b.interpolation;
            };
            if (!std::ranges::equal(curve->keys, timed.timing->keys, is_alike)) return *this;
        }
        return timed;
    }

    /// Returns how many numbers an element has, or 0 if it is no transform.
    static std::size_t size_of(std::string_view kind) {
        static const std::map<std::string_view, std::size_t> sizes{
            {"matrix", matrix_numbers}, {"translate", 3}, {"scale", 3}, {"rotate", 4}, {"lookat", 9}, {"skew", 7}};
        const auto found = sizes.find(kind);
        return found == sizes.end() ? 0 : found->second;
    }

    [[nodiscard]] std::array<double, matrix_numbers> numbers_at(double seconds) const {
        std::array<double, matrix_numbers> now = numbers;
        for (std::size_t i = 0; i < now.size(); ++i) {
            if (curves[i]) now[i] = curves[i]->at(seconds);
        }
        return now;
    }

    /// Between linear keys a matrix turns, as in the programs that write and play them. Blending its numbers would
    /// shrink it.
    [[nodiscard]] Affine matrix_at(double seconds) const {
        if (!timing) return from_rows(numbers_at(seconds));
        const std::vector<Curve::Key>& keys = timing->keys;
        const auto next = std::ranges::upper_bound(keys, seconds, {}, &Curve::Key::seconds);
        if (next == keys.begin() || next == keys.end() || (next - 1)->interpolation != Curve::Interpolation::linear)
            return from_rows(numbers_at(seconds));
        const auto key = [&](std::ptrdiff_t row) {
            std::array<double, matrix_numbers> stated = numbers;
            for (std::size_t i = 0; i < stated.size(); ++i) {
                // A constant curve may have fewer keys.
                if (curves[i]) stated[i] = curves[i]->keys[std::min(row, std::ssize(curves[i]->keys) - 1)].value;
            }
            return NodePlace::of(from_rows(stated));
        };
        const NodePlace from = key(next - keys.begin() - 1), to = key(next - keys.begin());
        const double share = (seconds - (next - 1)->seconds) / (next->seconds - (next - 1)->seconds);
        const Transform &a = from.transform, &b = to.transform;
        return NodePlace{
            {mix(a.position, b.position, share), slerp(a.rotation, b.rotation, share), mix(a.scale, b.scale, share)},
            from.shear * (1 - share) + to.shear * share}
            .affine();
    }

    [[nodiscard]] Affine at(double seconds) const {
        if (kind == "matrix") return matrix_at(seconds);
        const std::array<double, matrix_numbers> n = numbers_at(seconds);
        Vec3 first(n[0], n[1], n[2]);
        if (kind == "translate") return {Mat3(1), first};
        if (kind == "rotate")
            return {length(first) > 0 ? mat3_cast(angleAxis(glm::radians(n[3]), normalize(first))) : Mat3(1)};
        if (kind == "lookat") {
            const Vec3 back = normalize(first - Vec3(n[3], n[4], n[5]));
            const Vec3 right = normalize(cross(Vec3(n[6], n[7], n[8]), back));
            return {Mat3(right, cross(back, right), back), first};
        }
        for (int i = 0; i < 3; ++i)
            first[i] = std::copysign(std::max(std::abs(first[i]), smallest_dae_scale), first[i]);
        return {scaling(first)};
    }
};

/// Returns the number that a target such as ".X", "(3)" or "(1)(3)" selects. Two indices are a column and a row.
Result<std::size_t> selected_number(std::string_view selector) {
    static const std::map<std::string_view, std::size_t> members{{".X", 0}, {".Y", 1}, {".Z", 2}, {".ANGLE", 3}};
    if (const auto found = members.find(selector); found != members.end()) return found->second;
    const std::string digits = replace_all(replace_all(std::string(selector), "(", " "), ")", " ");
    WordReader words(digits);
    const double first = words.number().value_or(-1);
    const double number = first + 4 * words.number().value_or(0);
    if (!(first >= 0 && number >= 0 && number < matrix_numbers))
        return fail("it animates the unknown member \"{}\"", excerpt(selector));
    return static_cast<std::size_t>(number);
}

class DaeAnimator {
public:
    DaeAnimator(const DaeIndex& index, pugi::xml_node root, std::size_t file_bytes, AssetTree& tree)
        : index_(index), root_(root), tree_(tree), sampler_(tree, file_bytes) {
        const pugi::xml_node scene =
            index.find(root.child("scene").child("instance_visual_scene").attribute("url").value());
        add_nodes(scene ? scene : root.child("library_visual_scenes").child("visual_scene"), -1);
    }

    void run() {
        bool has_named_clips = false;
        for (const pugi::xml_node library : root_.children("library_animation_clips")) {
            for (const pugi::xml_node clip : library.children("animation_clip")) {
                has_named_clips = true;
                add_named_clip(clip);
            }
        }
        if (has_named_clips) return;

        // Animations play together, unless they are rivals for the same target.
        std::vector<pugi::xml_node> animations, channels;
        for (const pugi::xml_node library : root_.children("library_animations")) {
            for (const pugi::xml_node animation : library.children("animation")) {
                animations.push_back(animation);
                add_channels(animation, channels);
            }
        }
        std::set<std::string_view> targets;
        for (const pugi::xml_node channel : channels) targets.insert(channel.attribute("target").value());
        if (targets.size() == channels.size())
            return add_clip(
                animations.size() == 1 && animations[0].attribute("name") ? animations[0] : pugi::xml_node(), channels);
        for (const pugi::xml_node animation : animations) {
            channels.clear();
            add_channels(animation, channels);
            add_clip(animation, channels);
        }
    }

private:
    /// The transform elements of the nodes that a clip moves.
    using Elements = std::map<pugi::xml_node, std::map<pugi::xml_node, DaeElement>>;

    /// Lists the nodes depth first, and nested ones before instances, as Assimp does.
    void add_nodes(pugi::xml_node holder, int parent) {
        const auto add = [&](pugi::xml_node node) {
            parents_.push_back(parent);
            instances_[node].push_back(static_cast<int>(parents_.size()) - 1);
            add_nodes(node, instances_[node].back());
        };
        for (const pugi::xml_node node : holder.children("node")) add(node);
        for (const pugi::xml_node instance : holder.children("instance_node")) {
            const pugi::xml_node node = index_.find(instance.attribute("url").value());
            if (std::string_view(node.name()) == "node") add(node);
        }
    }

    static void add_channels(pugi::xml_node animation, std::vector<pugi::xml_node>& channels) {
        for (const pugi::xml_node channel : animation.children("channel")) channels.push_back(channel);
        for (const pugi::xml_node inner : animation.children("animation")) add_channels(inner, channels);
    }

    [[nodiscard]] std::string name_of(pugi::xml_node element) const {
        for (const char* attribute : {"name", "id"}) {
            if (std::string name = element.attribute(attribute).value(); !name.empty()) return name;
        }
        return tree_.clips.empty() ? "animation" : fmt::format("clip {}", tree_.clips.size());
    }

    void add_named_clip(pugi::xml_node clip) {
        std::set<pugi::xml_node> seen;
        std::vector<pugi::xml_node> channels;
        for (const pugi::xml_node instance : clip.children("instance_animation")) {
            const char* url = instance.attribute("url").value();
            const pugi::xml_node animation = index_.find(url);
            if (!animation) return tree_.add_clip(name_of(clip), fail("its animation \"{}\" is missing", excerpt(url)));
            if (seen.insert(animation).second) add_channels(animation, channels);
        }
        add_clip(clip, channels);
    }

    void add_clip(pugi::xml_node source, std::span<const pugi::xml_node> channels) {
        Result<Clip> clip = sample(source, channels);
        if (!clip || !clip->channels.empty()) tree_.add_clip(name_of(source), std::move(clip));
    }

    Result<const std::vector<Curve>*> curves_of(pugi::xml_node channel) {
        const pugi::xml_node sampler = index_.find(channel.attribute("source").value());
        if (!samplers_.contains(sampler)) {
            HITLAB_TRY(curves, read_sampler(index_, sampler));
            samplers_.emplace(sampler, std::move(curves));
        }
        return &samplers_.at(sampler);
    }

    static DaeElement element_of(pugi::xml_node element) {
        DaeElement read{element.name()};
        const std::vector<double> numbers = numbers_in(element);
        std::copy_n(numbers.begin(), std::min(numbers.size(), matrix_numbers), read.numbers.begin());
        return read;
    }

    /// A target is an id, a path of sids, and perhaps a selector. Those of materials, lights and cameras move nothing.
    Result<> bind(pugi::xml_node channel, Elements& elements) {
        const std::string_view target = channel.attribute("target").value();
        const std::size_t slash = target.rfind('/');
        const std::size_t mark = slash == std::string_view::npos ? target.find('(') : target.find_first_of(".(", slash);
        const std::vector<std::string_view> path = split(target.substr(0, mark), '/');
        if (path.empty()) return {};
        pugi::xml_node element = index_.find(path[0]);
        const bool is_of_node = std::string_view(element.name()) == "node";
        for (const std::string_view sid : std::span(path).subspan(1)) {
            const auto has_sid = [&](pugi::xml_node child) { return sid == child.attribute("sid").value(); };
            const pugi::xml_node child = element.find_child(has_sid);
            element = child ? child : element.find_node(has_sid);
        }
        if (!element && is_of_node && path.back() != "visibility")
            return fail("its target \"{}\" is missing", excerpt(target));
        for (pugi::xml_node above = element; above; above = above.parent()) {
            if (std::string_view(above.name()) != "morph") continue;
            HITLAB_TRY(weights, curves_of(channel));
            if (!std::ranges::all_of(*weights, &Curve::is_constant))
                return fail("it animates the morph weight \"{}\", which is not supported in a DAE", excerpt(target));
        }
        const std::size_t size = DaeElement::size_of(element.name());
        if (size == 0 || !instances_.contains(element.parent())) return {};

        HITLAB_TRY(curves, curves_of(channel));
        const bool is_whole = mark == std::string_view::npos;
        HITLAB_TRY(first, is_whole ? Result<std::size_t>(0) : selected_number(target.substr(mark)));
        if (curves->size() != (is_whole ? size : 1) || first >= size)
            return fail("its target \"{}\" does not take {}", excerpt(target), counted(curves->size(), "number"));
        DaeElement& bound = elements[element.parent()].try_emplace(element, element_of(element)).first->second;
        for (std::size_t i = 0; i < curves->size(); ++i) bound.curves[first + i] = &(*curves)[i];
        return {};
    }

    /// A channel holds no shear, so the node must keep that of its rest pose.
    Result<NodeMotion> motion_of(int node, const std::vector<DaeElement>& chain) const {
        NodeMotion motion{node};
        for (const DaeElement& element : chain) {
            if (element.kind == "skew") return fail("it moves {}, which has a skew", tree_.describe(node));
            std::ranges::copy_if(element.curves, std::back_inserter(motion.curves), std::identity());
        }
        const Mat3& shear = tree_.nodes[node].place.shear;
        if (determinant(shear) == 0) return fail("it moves {}, whose scale is 0 at rest", tree_.describe(node));
        const auto matrix = [chain, unshear = Affine{inverse(shear)}](double seconds) {
            Affine product;
            for (const DaeElement& element : chain) product = product * element.at(seconds);
            return product * unshear;
        };
        const bool has_matrix_keys = std::ranges::any_of(chain, &DaeElement::timing);
        for (const Curve* curve : motion.curves) {
            double previous = curve->keys.front().seconds;
            for (const Curve::Key& key : curve->keys) {
                for (const double seconds : {key.seconds, (2 * previous + key.seconds) / 3}) {
                    const Mat3 linear = matrix(seconds).linear;
                    const Mat3 lost = linear - Transform::from({linear}).affine().linear;
                    if (max_component(column_lengths(lost)) > negligible_shear * max_component(column_lengths(linear)))
                        return fail("it shears {}, which is not supported", tree_.describe(node));
                    if (has_matrix_keys) break;
                }
                previous = key.seconds;
            }
            if (chain.size() == 1 && curve == chain[0].timing) break;
        }
        motion.transform = [matrix](double seconds) { return Transform::from(matrix(seconds)); };
        return motion;
    }

    Result<Clip> sample(pugi::xml_node source, std::span<const pugi::xml_node> channels) {
        Elements elements;
        for (const pugi::xml_node channel : channels) HITLAB_CHECK(bind(channel, elements));
        if (elements.empty()) return Clip();
        if (!std::ranges::equal(parents_, tree_.nodes, {}, {}, &AssetNode::parent))
            return fail("the nodes that it moves could not be told apart");
        std::vector<NodeMotion> motions;
        double first_key = 0, last_key = 0;
        for (const auto& [node, animated] : elements) {
            std::vector<DaeElement> chain;
            for (const pugi::xml_node child : node.children()) {
                if (DaeElement::size_of(child.name()) > 0)
                    chain.push_back(animated.contains(child) ? animated.at(child).with_timing() : element_of(child));
            }
            for (const int instance : instances_.at(node)) {
                HITLAB_TRY(motion, motion_of(instance, chain));
                for (const Curve* curve : motion.curves) {
                    first_key = std::min(first_key, curve->keys.front().seconds);
                    last_key = std::max(last_key, curve->keys.back().seconds);
                }
                motions.push_back(std::move(motion));
            }
        }
        std::ranges::sort(motions, {}, &NodeMotion::node);
        const double start = parse_number(trim(source.attribute("start").value())).value_or(first_key);
        const double end = parse_number(trim(source.attribute("end").value())).value_or(std::max(start, last_key));
        return sampler_.sample(motions, start, end);
    }

    const DaeIndex& index_;
    pugi::xml_node root_;
    AssetTree& tree_;
    ClipSampler sampler_;
    std::vector<int> parents_;
    /// The tree's nodes that each <node> became.
    std::map<pugi::xml_node, std::vector<int>> instances_;
    std::map<pugi::xml_node, std::vector<Curve>> samplers_;
};

}  // namespace

void animate_dae(const pugi::xml_document& document, std::size_t file_bytes, AssetTree& tree) {
    pugi::xml_node root = document.child("COLLADA");
    DaeIndex index;
    root.traverse(index);
    DaeAnimator(index, root, file_bytes, tree).run();
}

}  // namespace hitlab::assimp
