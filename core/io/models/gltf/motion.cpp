#include "core/io/models/gltf/data.hpp"

#include "core/base/text.hpp"
#include "core/io/models/reading.hpp"

namespace hitlab::gltf {
namespace {

std::vector<float> all_as_floats(const Numbers& numbers) {
    std::vector<float> values;
    values.reserve(numbers.count * numbers.width);
    for (std::size_t i = 0; i < numbers.count; ++i) {
        for (std::size_t k = 0; k < numbers.width; ++k) values.push_back(static_cast<float>(numbers.at(i, k)));
    }
    return values;
}

}  // namespace

Result<Skin> read_skin(Data& data, const tinygltf::Skin& skin, std::span<const int> tree_nodes) {
    HITLAB_TRY(matrices, skin.inverseBindMatrices < 0 ? Numbers() : data.numbers(skin.inverseBindMatrices, 16));
    if (skin.inverseBindMatrices >= 0 && matrices.count < skin.joints.size())
        return fail("it has {}, but inverse bind matrices for only {}", counted(skin.joints.size(), "joint"),
                    matrices.count);
    Skin result;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        const int joint = skin.joints[i];
        if (joint < 0 || joint >= std::ssize(tree_nodes))
            return fail("its joint, node {}, is missing ({})", joint, counted(tree_nodes.size(), "node"));
        const auto number = [&](std::size_t k) { return matrices.at(i, k); };
        result.bones.push_back({tree_nodes[joint], i < matrices.count ? from_columns(number) : Affine{}});
    }
    return result;
}

Result<Clip> read_clip(Data& data, const tinygltf::Animation& animation, std::span<const int> tree_nodes) {
    // In the order of Channel::Property.
    constexpr std::array<std::string_view, 4> paths{"translation", "rotation", "scale", "weights"};
    Clip clip{animation.name};
    for (const tinygltf::AnimationChannel& stated : animation.channels) {
        if (stated.sampler < 0 || stated.sampler >= std::ssize(animation.samplers))
            return fail("sampler {} is missing", stated.sampler);
        const tinygltf::AnimationSampler& sampler = animation.samplers[stated.sampler];
        HITLAB_TRY(times, data.numbers(sampler.input, 1));
        if (times.count > 0) clip.seconds = std::max(clip.seconds, times.at(times.count - 1));

        const auto* const path = std::ranges::find(paths, stated.target_path);
        const bool has_node = stated.target_node >= 0 && stated.target_node < std::ssize(tree_nodes);
        if (path == paths.end() || !has_node || tree_nodes[stated.target_node] < 0) continue;
        HITLAB_TRY(values, data.numbers(sampler.output, 1));
        Channel channel{.node = tree_nodes[stated.target_node],
                        .property = static_cast<Channel::Property>(path - paths.begin()),
                        .times = all_as_floats(times),
                        .values = all_as_floats(values)};
        if (sampler.interpolation == "STEP") channel.interpolation = Channel::Interpolation::step;
        if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Channel::Interpolation::cubic;
        clip.channels.push_back(std::move(channel));
    }
    return clip;
}

}  // namespace hitlab::gltf
