// Reads an FBX's AnimationCurve. Autodesk does not publish how tangents follow from a key's mode; the rules here are
// those that the ufbx project measured.

#include <bit>

#include "core/base/text.hpp"
#include "core/io/models/assimp/fbx_graph.hpp"

namespace hitlab::assimp {
namespace {

namespace key_flag {
constexpr std::uint32_t constant = 0x2, cubic = 0x8;
constexpr std::uint32_t constant_next = 0x100, tcb = 0x200, user = 0x400;
constexpr std::uint32_t clamp = 0x1000, time_independent = 0x2000, no_overshoot = 0x4000;
constexpr std::uint32_t weighted_out = 0x100'0000, weighted_next_in = 0x200'0000;
}  // namespace key_flag

/// What a run of keys shares.
struct KeyAttributes {
    std::uint32_t flags = 0;
    /// The slopes out of the key and into the next, and both their weights. An automatic key has biases in place of
    /// slopes, and a TCB key has its tension, continuity and bias.
    std::array<std::uint32_t, 3> data{};

    [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
    [[nodiscard]] double real(std::size_t i) const { return std::bit_cast<float>(data[i]); }
};

/// The bits of a float are stored as an integer, except in text before FBX 7.2.
std::uint32_t stored_bits(double number, bool is_float) {
    constexpr double range = 0x1p32;
    if (is_float || number != std::floor(number) || !(std::abs(number) < range))
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
}

/// The straight lines from a key to its neighbours. One that is missing takes no time.
struct KeyChords {
    double time_in = 0, time_out = 0, slope_in = 0, slope_out = 0;

    KeyChords(std::span<const Curve::Key> keys, std::size_t i) {
        if (i > 0) time_in = keys[i].seconds - keys[i - 1].seconds;
        if (i + 1 < keys.size()) time_out = keys[i + 1].seconds - keys[i].seconds;
        if (time_in > 0) slope_in = (keys[i].value - keys[i - 1].value) / time_in;
        if (time_out > 0) slope_out = (keys[i + 1].value - keys[i].value) / time_out;
    }
    [[nodiscard]] bool is_inner() const { return time_in > 0 && time_out > 0; }
};

/// A bias beyond 500% adds a slope of its own.
double excess_slope(double bias, double direction) {
    constexpr double threshold = 5, gain = 40;
    const double excess = std::max(std::abs(bias) - threshold, 0.0);
    return std::copysign(gain * excess * excess, direction);
}

/// `percent` leans the tangent towards the next key, or the previous one if it is negative.
double automatic_slope(const KeyChords& chords, const Curve::Key& key, const KeyAttributes& attributes,
                       double percent) {
    const auto& [time_in, time_out, slope_in, slope_out] = chords;
    const double bias = attributes.has(key_flag::time_independent) ? 0 : percent / 100;
    if (attributes.has(key_flag::clamp) && ((time_in > 0 && slope_in == 0) || (time_out > 0 && slope_out == 0)))
        return 0;
    if (!chords.is_inner())
        return attributes.has(key_flag::no_overshoot) ? 0 : slope_in + slope_out + excess_slope(bias, bias);

    double slope = std::lerp(slope_out, slope_in, time_in / (time_in + time_out));
    if (!attributes.has(key_flag::time_independent)) {
        constexpr double no_slope = 1e-5;
        const double even = (slope_in + slope_out) / 2;
        const double lean = (bias > 0 ? slope_out : slope_in) - even;
        slope = even + lean * std::abs(bias) + excess_slope(bias, std::abs(lean) > no_slope ? lean : bias);
    }
    if (!attributes.has(key_flag::no_overshoot)) return slope;
    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](double chord, double share) {
        return share > 0 ? std::max(sign * chord / share, 0.0) : 0;
    };
    return sign * std::min({sign * slope, steepest(slope_in, key.in.share), steepest(slope_out, key.out.share)});
}

/// Sets the segment after key `i`. The key's own in-tangent came with the key before, and may be replaced.
void apply_attributes(std::span<Curve::Key> keys, std::size_t i, const KeyAttributes& attributes) {
    Curve::Key& key = keys[i];
    const KeyChords chords(keys, i);
    Curve::Handle next_in;
    if (attributes.has(key_flag::constant)) {
        key.interpolation =
            attributes.has(key_flag::constant_next) ? Curve::Interpolation::step_to_next : Curve::Interpolation::step;
    } else if (!attributes.has(key_flag::cubic)) {
        key.out.slope = next_in.slope = chords.slope_out;
    } else if (attributes.has(key_flag::tcb)) {
        key.interpolation = Curve::Interpolation::bezier;
        // Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control", 1984.
        const double gain = (1 - attributes.real(0)) * (chords.is_inner() ? 0.5 : 1);
        const double behind = gain * (1 + attributes.real(2)) * chords.slope_in;
        const double ahead = gain * (1 - attributes.real(2)) * chords.slope_out;
        key.in.slope = behind + ahead - attributes.real(1) * (behind - ahead);
        key.out.slope = behind + ahead + attributes.real(1) * (behind - ahead);
    } else {
        constexpr double weight_unit = 1e-4, same_bias = 1e-4;
        key.interpolation = Curve::Interpolation::bezier;
        key.out.slope = attributes.real(0);
        next_in.slope = attributes.real(1);
        if (attributes.has(key_flag::weighted_out)) key.out.share = (attributes.data[2] & 0xFFFF) * weight_unit;
        if (attributes.has(key_flag::weighted_next_in)) next_in.share = (attributes.data[2] >> 16) * weight_unit;
        if (!attributes.has(key_flag::user)) {
            const double bias_out = chords.time_out > 0 ? key.out.slope : -key.in.slope;
            const double bias_in = std::abs(key.in.slope + bias_out) > same_bias ? -key.in.slope : bias_out;
            key.in.slope = automatic_slope(chords, key, attributes, bias_in);
            key.out.slope = automatic_slope(chords, key, attributes, bias_out);
        }
    }
    if (i + 1 < keys.size()) keys[i + 1].in = next_in;
}

/// The type is a letter, which a binary file stores as its code.
Result<Curve::Extrapolation> fbx_extrapolation(const FbxRecord& record) {
    // These follow the order of the modes.
    constexpr std::string_view letters = "CKRAM";
    const std::string_view type = record["Type"].value(0);
    if (type.empty()) return Curve::Extrapolation();
    const double cycles = parse_number(record["Repetition"].value(0)).value_or(-1);
    for (std::size_t mode = 0; mode < letters.size(); ++mode) {
        if (type == letters.substr(mode, 1) || parse_number(type) == letters[mode])
            return Curve::Extrapolation{static_cast<Curve::Extrapolation::Mode>(mode),
                                        cycles >= 0 ? std::floor(cycles) : infinity};
    }
    return fail("a curve has the unknown extrapolation \"{}\"", excerpt(type));
}

}  // namespace

Result<Curve> FbxGraph::curve(int object) const {
    const FbxRecord& record = objects_[object];
    const std::vector<double>& times = record["KeyTime"].numbers;
    const std::vector<double>& floats = record["KeyValueFloat"].numbers;
    const std::vector<double>& values = floats.empty() ? record["KeyValueDouble"].numbers : floats;
    if (times.size() != values.size()) return fail("a curve has {} times and {} values", times.size(), values.size());
    HITLAB_TRY(before, fbx_extrapolation(record["Pre-Extrapolation"]));
    HITLAB_TRY(after, fbx_extrapolation(record["Post-Extrapolation"]));
    Curve read{{}, before, after};
    read.keys.reserve(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) read.keys.push_back({seconds(times[i]), values[i]});

    constexpr std::size_t data_per_run = 4;
    const std::vector<double>& flags = record["KeyAttrFlags"].numbers;
    const std::vector<double>& data = record["KeyAttrDataFloat"].numbers;
    const std::vector<double>& run_lengths = record["KeyAttrRefCount"].numbers;
    const bool has_floats =
        root_.name != binary_fbx && parse_number(root_["FBXHeaderExtension"]["FBXVersion"].value(0)).value_or(0) < 7200;
    std::size_t key = 0;
    for (std::size_t run = 0; run < std::min({flags.size(), run_lengths.size(), data.size() / data_per_run}); ++run) {
        KeyAttributes attributes{stored_bits(flags[run], false)};
        for (std::size_t i = 0; i < attributes.data.size(); ++i)
            attributes.data[i] = stored_bits(data[run * data_per_run + i], has_floats);
        const double end = static_cast<double>(key) + run_lengths[run];
        for (; key < times.size() && static_cast<double>(key) < end; ++key)
            apply_attributes(read.keys, key, attributes);
    }
    if (key < times.size()) return fail("a curve has {} keys, and the interpolation of only {}", times.size(), key);
    HITLAB_CHECK(read.check());
    return read;
}

}  // namespace hitlab::assimp
