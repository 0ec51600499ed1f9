#include "core/io/models/assimp/fbx_stack.hpp"

#include <set>

#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

constexpr std::array<std::array<int, 3>, euler_orders> euler_axes{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
constexpr std::size_t max_layers = 256;

Vec3 to_euler(const Quat& rotation, int order) {
    constexpr double gimbal_lock = 1e-8;
    const auto [i, j, k] = euler_axes[order];
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const Mat3 m = mat3_cast(rotation);
    const double cosine = std::hypot(m[i][i], m[i][j]);
    Vec3 angles(0);
    angles[j] = std::atan2(-sign * m[i][k], cosine);
    if (cosine > gimbal_lock) {
        angles[i] = std::atan2(sign * m[j][k], m[k][k]);
        angles[k] = std::atan2(sign * m[i][j], m[i][i]);
    } else {
        angles[i] = std::atan2(-sign * m[k][j], m[j][j]);
    }
    return glm::degrees(angles);
}

Vec3 signed_power(Vec3 base, double exponent) {
    for (int i = 0; i < 3; ++i)
        base[i] = exponent > 0 ? std::copysign(std::pow(std::abs(base[i]), exponent), base[i]) : 1;
    return base;
}

/// Reads an AnimationCurveNode. Its numbers are called d|X, d|Y and d|Z, or after a property that has only one.
Result<FbxTrack::Source> read_curve_node(const FbxGraph& graph, int node, std::string_view property,
                                         FbxStack::Curves& curves) {
    const auto index_of = [](std::string_view name) {
        return name == "d|Y" || name == "Y" ? 1 : name == "d|Z" || name == "Z" ? 2 : 0;
    };
    FbxTrack::Source source{Vec3(std::numeric_limits<double>::quiet_NaN())};
    for (const std::string& name : std::array<std::string, 4>{"d|" + std::string(property), "d|X", "d|Y", "d|Z"}) {
        if (const std::optional<double> fixed = graph.number(node, name)) source.fixed[index_of(name)] = *fixed;
    }
    for (const auto& [object, name] : graph.sources(node)) {
        if (graph[object].name != "AnimationCurve") continue;
        if (!curves.contains(object)) {
            HITLAB_TRY(curve, graph.curve(object));
            curves.emplace(object, std::move(curve));
        }
        if (const Curve& curve = curves.at(object); !curve.keys.empty()) source.curves[index_of(name)] = &curve;
    }
    return source;
}

/// Returns the layers that play, from the bottom up.
Result<std::vector<int>> playing_layers(const FbxGraph& graph, int stack) {
    std::vector<int> layers = graph.attached(stack, "AnimationLayer");
    std::set<int> known;
    std::erase_if(layers, [&](int layer) { return !known.insert(layer).second; });
    if (layers.size() > max_layers) return fail("it has more than {} layers", max_layers);
    for (const int layer : layers) {
        for (const int inner : graph.attached(layer, "AnimationLayer")) {
            if (!known.contains(inner))
                return fail("its layer \"{}\" is nested in another, and not in the clip", excerpt(graph.name(inner)));
        }
    }
    const auto is_solo = [&](int layer) { return graph.number(layer, "Solo").value_or(0) != 0; };
    const bool has_solo = std::ranges::any_of(layers, is_solo);
    const int base = layers.empty() ? -1 : layers.front();
    std::erase_if(layers, [&](int layer) {
        return graph.number(layer, "Mute").value_or(0) != 0 || (has_solo && layer != base && !is_solo(layer));
    });
    return layers;
}

/// Returns the range in ticks that a stack states, or else its entry among the takes.
std::optional<std::pair<double, double>> stated_range(const FbxGraph& graph, int stack) {
    for (const std::string kind : {"Local", "Reference"}) {
        const double start = graph.number(stack, kind + "Start").value_or(0);
        const double end = graph.number(stack, kind + "Stop").value_or(0);
        if (end > start) return std::pair(start, end);
    }
    const std::string name = graph.name(stack);
    for (const FbxRecord& take : graph.root()["Takes"].children) {
        if (take.name != "Take" || take.value(0) != name) continue;
        const double start = parse_number(take["LocalTime"].value(0)).value_or(0);
        const double end = parse_number(take["LocalTime"].value(1)).value_or(0);
        if (end > start) return std::pair(start, end);
    }
    return std::nullopt;
}

}  // namespace

Quat from_euler(const Vec3& degrees, int order) {
    assert(order >= 0 && order < euler_orders);
    // The product of the three turns, multiplied out. An odd order of the axes flips its cross terms.
    const auto [i, j, k] = euler_axes[order];
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const Vec3 half = glm::radians(degrees) / 2.0;
    const Vec3 c = glm::cos(half), s = glm::sin(half);
    Vec3 axis;
    axis[i] = s[i] * c[j] * c[k] - sign * c[i] * s[j] * s[k];
    axis[j] = c[i] * s[j] * c[k] + sign * s[i] * c[j] * s[k];
    axis[k] = c[i] * c[j] * s[k] - sign * s[i] * s[j] * c[k];
    return {c.x * c.y * c.z + sign * s.x * s.y * s.z, axis};
}

Vec3 FbxTrack::Source::at(double seconds) const {
    Vec3 value = fixed;
    for (int i = 0; i < 3; ++i) {
        if (curves[i]) value[i] = curves[i]->at(seconds);
    }
    return value;
}

Vec3 FbxTrack::at(double seconds) const {
    Vec3 result = rest;
    for (const Layer& layer : layers) {
        const Vec3 value = layer.value.at(seconds);
        if (layer.blend == Blend::replace) {
            result = value;
            continue;
        }
        const double weight = std::clamp(layer.percent.at(seconds).x / 100, 0.0, 1.0);
        const bool adds = layer.blend == Blend::add;
        if (!layer.composes) {
            result = result * (adds ? 1 : 1 - weight) + value * weight;
        } else if (kind == Kind::scale) {
            result = signed_power(result, adds ? 1 : 1 - weight) * signed_power(value, weight);
        } else {
            const Quat below = from_euler(result, euler_order), own = from_euler(value, euler_order);
            result = to_euler(adds ? below * slerp(no_rotation, own, weight) : slerp(below, own, weight), euler_order);
        }
    }
    return result;
}

void FbxTrack::add_curves(std::vector<const Curve*>& curves) const {
    for (const Layer& layer : layers) {
        for (const Curve* curve :
             {layer.value.curves[0], layer.value.curves[1], layer.value.curves[2], layer.percent.curves[0]}) {
            if (curve) curves.push_back(curve);
        }
    }
}

Result<FbxStack> FbxStack::read(const FbxGraph& graph, int stack, Curves& curves) {
    HITLAB_TRY(layers, playing_layers(graph, stack));
    FbxStack read;
    double first_key = infinity, last_key = -infinity;
    for (const int layer : layers) {
        const double mode = graph.number(layer, "BlendMode").value_or(0);
        if (mode != 0 && mode != 1 && mode != 2)
            return fail("its layer \"{}\" has the unknown blend mode {:g}", excerpt(graph.name(layer)), mode);
        Entry entry{.composes_rotation = graph.number(layer, "RotationAccumulationMode").value_or(0) == 0,
                    .composes_scale = graph.number(layer, "ScaleAccumulationMode").value_or(0) == 0};
        // The base layer replaces the rest pose, whatever its mode says.
        if (layer != graph.attached(stack, "AnimationLayer").front())
            entry.layer.blend = static_cast<FbxTrack::Blend>(static_cast<int>(mode));
        entry.layer.percent.fixed.x = graph.number(layer, "Weight").value_or(100);
        for (const auto& [node, property] : graph.sources(layer)) {
            if (property != "Weight" || graph[node].name != "AnimationCurveNode") continue;
            HITLAB_TRY(weight, read_curve_node(graph, node, property, curves));
            entry.layer.percent.curves[0] = weight.curves[0];
        }
        for (const int node : graph.attached(layer, "AnimationCurveNode")) {
            for (const auto& [object, property] : graph.targets(node)) {
                const std::string& kind = graph[object].name;
                if (kind != "Model" && kind != "Deformer" && kind != "Geometry") continue;
                HITLAB_TRY(value, read_curve_node(graph, node, property, curves));
                entry.layer.value = value;
                std::vector<Entry>& entries = read.entries_[{object, property}];
                if (entries.size() == max_layers) return fail("a property has more than {} layers", max_layers);
                entries.push_back(entry);
                for (const Curve* curve : value.curves) {
                    if (!curve) continue;
                    first_key = std::min(first_key, curve->keys.front().seconds);
                    last_key = std::max(last_key, curve->keys.back().seconds);
                }
            }
        }
    }
    if (const auto range = stated_range(graph, stack)) {
        read.start = graph.seconds(range->first);
        read.end = graph.seconds(range->second);
    } else if (first_key <= last_key) {
        read.start = first_key;
        read.end = last_key;
    }
    return read;
}

FbxTrack FbxStack::animate(int object, std::string_view property, FbxTrack track) const {
    const auto found = entries_.find({object, property});
    if (found == entries_.end()) return track;
    for (const Entry& entry : found->second) {
        FbxTrack::Layer& layer = track.layers.emplace_back(entry.layer);
        layer.composes = (track.kind == FbxTrack::Kind::rotation && entry.composes_rotation) ||
                         (track.kind == FbxTrack::Kind::scale && entry.composes_scale);
        for (int i = 0; i < 3; ++i) {
            if (!std::isnan(layer.value.fixed[i])) continue;
            const double neutral = track.kind == FbxTrack::Kind::scale && layer.composes ? 1 : 0;
            layer.value.fixed[i] = layer.blend == FbxTrack::Blend::add ? neutral : track.rest[i];
        }
    }
    return track;
}

}  // namespace hitlab::assimp
