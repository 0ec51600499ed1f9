#include "core/io/models/assimp/clip_sampler.hpp"

#include <atomic>
#include <numeric>

#include "core/asset/pose.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

/// The error of one node at a probe, as a share of the model's size, of a scale or of a morph, and in radians. A joint
/// turns only a part of the model, so the errors along a limb add up to under 0.1% of its size.
constexpr double sampling_tolerance = 1e-4, angle_tolerance = 4e-4;
/// Scales below this are compared as if they were this large.
constexpr double smallest_compared_scale = 1e-5;
/// The two Gauss points. They see any cubic error, and no whole number of turns hides from them.
constexpr std::array probe_shares{0.21132486540518713, 0.7886751345948129};
/// In seconds. A curve is read this far from a jump, and keys that are closer are one.
constexpr double instant = 1e-8;
/// In seconds. A channel's times are floats, which must be at least this fine where the motion needs a key.
constexpr double coarsest_time_step = 5e-4;
constexpr std::int64_t keys_for_any_file = 2'000'000, keys_per_file_byte = 1;

bool lies_between(const Transform& from, const Transform& to, double share, const Transform& exact, double size) {
    const Quat turn = slerp(from.rotation, to.rotation, share);
    // The distance between two close unit quaternions is half their angle.
    const double angle = 2 * length(turn - exact.rotation * std::copysign(1.0, dot(turn, exact.rotation)));
    const Vec3 stretch =
        (mix(from.scale, to.scale, share) - exact.scale) / max(absolute(exact.scale), Vec3(smallest_compared_scale));
    const double offset = distance(mix(from.position, to.position, share), exact.position) / size;
    // A value that is not finite passes, and is refused with its channel.
    return !(angle > angle_tolerance || std::max(max_magnitude(stretch), offset) > sampling_tolerance);
}

bool lies_between(const std::vector<double>& from, const std::vector<double>& to, double share,
                  const std::vector<double>& exact, double /*size*/) {
    for (std::size_t i = 0; i < exact.size(); ++i) {
        if (std::abs(std::lerp(from[i], to[i], share) - exact[i]) > sampling_tolerance) return false;
    }
    return true;
}

Result<std::vector<KeyTime>> merged_key_times(std::span<const Curve* const> curves, double start, double end) {
    std::vector<KeyTime> times{{start}};
    for (const Curve* curve : curves) {
        if (!curve->is_constant()) HITLAB_CHECK(curve->add_key_times(start, end, times));
    }
    times.push_back({end});
    std::ranges::stable_sort(times, {}, &KeyTime::seconds);
    std::vector<KeyTime> merged;
    for (const KeyTime& time : times) {
        if (merged.empty() || time.seconds - merged.back().seconds > instant) merged.push_back(time);
        merged.back().may_jump |= time.may_jump;
    }
    return merged;
}

template <class Value>
class AdaptiveKeys {
public:
    struct Sample {
        float time;      ///< In the clip.
        double seconds;  ///< In the file, before rounding.
        Value value;
    };

    AdaptiveKeys(const std::function<Value(double)>& exact, double size, std::atomic<std::int64_t>& keys_left)
        : exact_(exact), size_(size), keys_left_(keys_left) {}

    /// A jump becomes two keys at neighbouring floats, since glTF allows no two keys at one time.
    Result<std::vector<Sample>> sample(std::span<const KeyTime> times) {
        start_ = times.front().seconds;
        for (const auto& [seconds, may_jump] : times) {
            const double local = seconds - start_;
            auto time = static_cast<float>(local);
            // Rounding down puts the key's own time after its jump.
            if (may_jump && time > local) time = std::nextafter(time, 0.0F);
            if (!(std::abs(time - local) <= coarsest_time_step)) return too_late(local);
            const Sample key{time, seconds, exact_(seconds)};
            if (may_jump && time > 0) {
                const Sample left{std::nextafter(time, 0.0F), seconds - instant, exact_(seconds - instant)};
                if (differ(left, key)) HITLAB_CHECK(reach(left));
            }
            HITLAB_CHECK(reach(key));
            if (may_jump && seconds < times.back().seconds) {
                const Sample right{std::nextafter(time, std::numeric_limits<float>::max()), seconds + instant,
                                   exact_(seconds + instant)};
                if (differ(key, right)) HITLAB_CHECK(reach(right));
            }
        }
        return std::move(samples_);
    }

private:
    static tl::unexpected<Error> too_late(double seconds) {
        return fail("it is too long: its keys at {:g} s cannot be timed to {:g} ms", seconds, coarsest_time_step * 1e3);
    }

    [[nodiscard]] bool differ(const Sample& a, const Sample& b) const {
        return !lies_between(a.value, a.value, 0, b.value, size_);
    }

    [[nodiscard]] bool is_straight(const Sample& from, const Sample& to) const {
        return std::ranges::all_of(probe_shares, [&](double share) {
            return lies_between(from.value, to.value, share, exact_(std::lerp(from.seconds, to.seconds, share)), size_);
        });
    }

    /// Adds `to`, after the keys that are needed on the way. The halving ends at the precision of a float.
    Result<> reach(const Sample& to) {
        if (--keys_left_ < 0) return fail("too many keys");
        if (!samples_.empty() && to.time <= samples_.back().time) {
            samples_.back().value = to.value;
            return {};
        }
        while (!samples_.empty() && to.seconds - samples_.back().seconds > 4 * instant &&
               !is_straight(samples_.back(), to)) {
            const float from = samples_.back().time;
            const float middle = std::midpoint(from, to.time);
            if (middle <= from || middle >= to.time) {
                if (to.time - from > coarsest_time_step) return too_late(from);
                break;
            }
            HITLAB_CHECK(reach({middle, start_ + middle, exact_(start_ + middle)}));
        }
        samples_.push_back(to);
        return {};
    }

    const std::function<Value(double)>& exact_;
    double size_, start_ = 0;
    std::atomic<std::int64_t>& keys_left_;
    std::vector<Sample> samples_;
};

/// Keeps one key of a channel that never changes.
Channel without_repeats(Channel channel) {
    const std::size_t width = channel.values.size() / channel.times.size();
    if (std::ranges::equal(std::span(channel.values).subspan(width),
                           std::span(channel.values).first(channel.values.size() - width))) {
        channel.times = std::vector<float>(1);
        channel.values.resize(width);
        channel.values.shrink_to_fit();
    }
    return channel;
}

Result<std::vector<Channel>> sample_motion(const NodeMotion& motion, double start, double end, double size,
                                           std::atomic<std::int64_t>& keys_left) {
    if (keys_left < 0) return fail("too many keys");
    HITLAB_TRY(times, merged_key_times(motion.curves, start, end));
    if (motion.morph_weights) {
        HITLAB_TRY(samples, AdaptiveKeys(motion.morph_weights, size, keys_left).sample(times));
        Channel weights{motion.node, Channel::Property::morph_weights};
        for (const auto& sample : samples) {
            weights.times.push_back(sample.time);
            for (const double weight : sample.value) weights.values.push_back(static_cast<float>(weight));
        }
        return std::vector{without_repeats(std::move(weights))};
    }
    HITLAB_TRY(samples, AdaptiveKeys(motion.transform, size, keys_left).sample(times));
    Channel position{motion.node, Channel::Property::position};
    Channel rotation{motion.node, Channel::Property::rotation};
    Channel scale{motion.node, Channel::Property::scale};
    glm::quat previous(samples.front().value.rotation);
    for (const auto& sample : samples) {
        const glm::vec3 p(sample.value.position), s(sample.value.scale);
        glm::quat q(sample.value.rotation);
        // Some players blend the numbers of a quaternion as they are.
        if (dot(q, previous) < 0) q = -q;
        previous = q;
        position.times.push_back(sample.time);
        position.values.insert(position.values.end(), {p.x, p.y, p.z});
        rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
        scale.values.insert(scale.values.end(), {s.x, s.y, s.z});
    }
    rotation.times = scale.times = position.times;
    std::vector<Channel> channels;
    for (Channel* channel : {&position, &rotation, &scale}) channels.push_back(without_repeats(std::move(*channel)));
    return channels;
}

}  // namespace

ClipSampler::ClipSampler(const AssetTree& tree, std::size_t file_bytes)
    : max_keys_(keys_for_any_file + keys_per_file_byte * static_cast<std::int64_t>(file_bytes)), keys_left_(max_keys_) {
    const std::vector<Affine> world = world_transforms(tree, TreePose::at_rest(tree));
    const double size = rough_bounds(tree).diagonal();
    const double unit = max_component(column_lengths(tree.conversion().linear));
    for (const AssetNode& node : tree.nodes) {
        // A parent that is hidden at rest by a tiny scale may grow in a clip.
        const double scale = node.parent < 0 ? unit : max_component(column_lengths(world[node.parent].linear));
        const double local_size = size / std::max(scale, unit);
        sizes_.push_back(std::isnormal(local_size) ? local_size : 1);
    }
}

Result<Clip> ClipSampler::sample(std::span<const NodeMotion> motions, double start, double end) {
    if (!(end >= start && end - start <= std::numeric_limits<float>::max()))
        return fail("it runs from {:g} s to {:g} s", start, end);
    std::atomic<std::int64_t> keys_left = keys_left_;
    std::vector<Result<std::vector<Channel>>> sampled(motions.size());
    parallel_each(motions.size(), [&](std::size_t i) {
        sampled[i] = sample_motion(motions[i], start, end, sizes_[motions[i].node], keys_left);
    });
    keys_left_ = keys_left;
    if (keys_left_ < 0)
        return fail("the file's clips need more than {} keys", with_commas(static_cast<std::size_t>(max_keys_)));
    Clip clip{.seconds = end - start};
    for (Result<std::vector<Channel>>& channels : sampled) {
        HITLAB_CHECK(channels);
        std::ranges::move(*channels, std::back_inserter(clip.channels));
    }
    return clip;
}

}  // namespace hitlab::assimp
