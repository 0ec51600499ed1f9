#include "core/asset/clip_table.hpp"

namespace hitlab {
namespace {

/// The maximum of keys times channels in one table. Beyond it the channels are sampled directly. Only minutes of motion
/// capture, or keys on no common frame grid, reach it.
constexpr std::size_t largest_clip_table = 1'000'000;

bool never_changes(const Channel& channel) {
    assert(!channel.times.empty());
    const auto width = static_cast<std::ptrdiff_t>(channel.values.size() / channel.times.size());
    return channel.interpolation != Channel::Interpolation::cubic &&
           std::equal(channel.values.begin() + width, channel.values.end(), channel.values.begin());
}

}  // namespace

ClipTable::Arc ClipTable::Arc::between(const Quat& from, const Quat& to) {
    const double along = dot(from, to);
    const Quat across = (to - from * along) * std::copysign(1.0, along);
    const double size = length(across);
    return {from, size > 0 ? across / size : across, std::atan2(size, std::abs(along))};
}

inline Quat ClipTable::Arc::at(double share) const {
    const double x = share * angle;
    if (x > 0.25) return from * std::cos(x) + toward * std::sin(x);
    // The Taylor series is accurate to 1e-16 in this range.
    const double s = x * x;
    const double ss = s * s;
    const double cosine =
        1 - s * (1 / 2.0) + ss * (1 / 24.0 - s * (1 / 720.0) + ss * (1 / 40'320.0 - s * (1 / 3'628'800.0)));
    const double sine =
        1 - s * (1 / 6.0) + ss * (1 / 120.0 - s * (1 / 5'040.0) + ss * (1 / 362'880.0 - s * (1 / 39'916'800.0)));
    return from * cosine + toward * (sine * x);
}

ClipTable::ClipTable(const AssetTree& tree, std::span<const Link> links, std::span<const Channel> channels) {
    // The last channel of a property wins.
    std::vector<std::array<const Channel*, 3>> of_node(tree.nodes.size());
    for (const Channel& channel : channels) {
        if (channel.property != Channel::Property::morph_weights)
            of_node[channel.node][static_cast<std::size_t>(channel.property)] = &channel;
    }
    std::vector<std::pair<std::size_t, const Channel*>> moving;
    for (const Link& link : links) {
        Step& step = steps_.emplace_back(Step{link.parent, tree.nodes[link.node].place});
        step.shears = step.place.shear != Mat3(1);
        for (const Channel* channel : of_node[link.node]) {
            if (channel && never_changes(*channel)) {
                apply_channel(*channel, 0, step.place.transform);
            } else if (channel && channel->interpolation == Channel::Interpolation::cubic) {
                step.sampled.push_back(channel);
            } else if (channel) {
                moving.emplace_back(steps_.size() - 1, channel);
                times_.insert(times_.end(), channel->times.begin(), channel->times.end());
            }
        }
    }
    std::ranges::sort(times_);
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
    times_.shrink_to_fit();
    if (times_.size() * moving.size() > largest_clip_table) {
        for (const auto& [step, channel] : moving) steps_[step].sampled.push_back(channel);
        times_ = {};
        return;
    }

    for (const auto& [step, channel] : moving) steps_[step].tabled |= 1U << static_cast<unsigned>(channel->property);
    for (std::size_t stretch = 0; stretch <= times_.size(); ++stretch) {
        for (const auto& [step, channel] : moving) add_stretch(*channel, stretch);
    }
    arcs_a_stretch_ = arcs_.size() / (times_.size() + 1);
    lines_a_stretch_ = lines_.size() / (times_.size() + 1);
}

void ClipTable::add_stretch(const Channel& channel, std::size_t stretch) {
    assert(stretch <= times_.size());
    const double start = stretch > 0 ? times_[stretch - 1] : -infinity;
    Transform first, last;
    apply_channel(channel, start, first);
    // Sample just before the end, where a step or a doubled key may jump.
    apply_channel(channel, is_between_keys(stretch) ? std::nextafter(times_[stretch], start) : start, last);
    if (channel.property == Channel::Property::rotation) {
        arcs_.push_back(Arc::between(first.rotation, last.rotation));
    } else if (channel.property == Channel::Property::position) {
        lines_.push_back({first.position, last.position - first.position});
    } else {
        lines_.push_back({first.scale, last.scale - first.scale});
    }
}

void ClipTable::play(double seconds, std::span<Affine> places) const {
    assert(places.size() > steps_.size());
    const auto stretch = static_cast<std::size_t>(std::ranges::upper_bound(times_, seconds) - times_.begin());
    const double share =
        is_between_keys(stretch) ? (seconds - times_[stretch - 1]) / (times_[stretch] - times_[stretch - 1]) : 0;
    const Arc* arc = arcs_.data() + stretch * arcs_a_stretch_;
    const Line* line = lines_.data() + stretch * lines_a_stretch_;
    const auto next_vector = [&] {
        const Line& taken = *line++;
        return taken.from + taken.change * share;
    };
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const Step& step = steps_[i];
        Transform own = step.place.transform;
        if (step.has(Channel::Property::position)) own.position = next_vector();
        if (step.has(Channel::Property::rotation)) own.rotation = arc++->at(share);
        if (step.has(Channel::Property::scale)) own.scale = next_vector();
        for (const Channel* channel : step.sampled) apply_channel(*channel, seconds, own);
        const Mat3 turn = mat3_cast(own.rotation);
        Affine local{{turn[0] * own.scale.x, turn[1] * own.scale.y, turn[2] * own.scale.z}, own.position};
        if (step.shears) local.linear = local.linear * step.place.shear;
        places[i + 1] = places[step.parent] * local;
    }
}

}  // namespace hitlab
