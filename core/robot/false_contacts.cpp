#include "core/robot/false_contacts.hpp"

#include "core/base/parallel.hpp"
#include "core/robot/self_collision.hpp"

namespace hitlab {
namespace {

/// The index is beyond those of any grade.
constexpr int first_training_pose = 100'000'000, training_poses = 7000;
/// So many false contacts of one pair are enough, and so many tests of its meshes.
constexpr std::size_t max_contacts = 1200;
constexpr int max_tests = 2400;
/// A false contact raises no false alarm in a pose that collides anyway, so only one such pose in so many is used.
constexpr int colliding_stride = 30;

FalseContact contact_in(const LinkPair& pair, std::span<const Affine> places, double weight) {
    return {pair, places[pair.first].inverse() * places[pair.second], weight};
}

}  // namespace

std::vector<FalseContact> sample_false_contacts(const LinkShapes& shapes, std::span<const ClassifiedPair> pairs,
                                                double padding) {
    struct Sample {
        LinkPair links;
        std::vector<FalseContact> contacts;
        std::vector<int> colliding_poses;
        int poses = 0, tests = 0;
    };
    std::vector<Sample> samples;
    for (const ClassifiedPair& pair : pairs) {
        if (!pair.is_ignored() && shapes.collider(pair.links.first) && shapes.collider(pair.links.second))
            samples.push_back({pair.links});
    }
    for_each_batch(
        shapes, first_training_pose, training_poses, samples.size(), nullptr,
        [&](std::size_t index, const PoseBatch& batch) {
            Sample& sample = samples[index];
            const auto has_enough = [&] { return sample.contacts.size() >= max_contacts || sample.tests >= max_tests; };
            if (has_enough()) return;
            sample.poses = batch.end() - first_training_pose;
            for (const int pose : batch.near_poses(sample.links)) {
                if (has_enough()) {
                    sample.poses = pose - first_training_pose;
                    return;
                }
                if (!shapes.colliders_touch(sample.links, batch.places(pose))) continue;
                ++sample.tests;
                const int number = pose - first_training_pose;
                if (shapes.really_within(sample.links, batch.places(pose), 2 * padding)) {
                    sample.colliding_poses.push_back(number);
                } else {
                    sample.contacts.emplace_back(contact_in(sample.links, batch.places(pose), 0)).pose = number;
                }
            }
        });
    std::vector<bool> is_used(training_poses, true);
    for (const Sample& sample : samples) {
        for (const int pose : sample.colliding_poses) is_used[pose] = pose % colliding_stride == 0;
    }
    std::vector<std::vector<Affine>> starts;
    for (const NamedPose& pose : starting_poses(shapes.robot())) starts.push_back(shapes.robot().places(pose.values));
    parallel_each(samples.size(), [&](std::size_t index) {
        Sample& sample = samples[index];
        const auto used = static_cast<double>(std::count(is_used.begin(), is_used.begin() + sample.poses, true));
        std::erase_if(sample.contacts, [&](const FalseContact& contact) { return !is_used[contact.pose.value()]; });
        for (FalseContact& contact : sample.contacts) contact.weight = 1 / std::max(used, 2.0);
        if (shapes.robot().disabled_pairs.contains({sample.links.first, sample.links.second})) return;
        const double reach =
            std::min(shapes.ball(sample.links.first).radius, shapes.ball(sample.links.second).radius) / 2;
        for (const std::vector<Affine>& places : starts) {
            const bool is_near =
                shapes.hulls_within(sample.links, places, reach) || shapes.colliders_touch(sample.links, places);
            if (is_near && !meet_within_rounding(shapes, sample.links, places) &&
                !(padding > 0 && shapes.really_within(sample.links, places, 2.1 * padding)))
                sample.contacts.push_back(contact_in(sample.links, places, 1));
        }
    });
    std::vector<FalseContact> contacts;
    for (const Sample& sample : samples)
        contacts.insert(contacts.end(), sample.contacts.begin(), sample.contacts.end());
    return contacts;
}

}  // namespace hitlab
