#include "core/robot/pair_classes.hpp"

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/random.hpp"
#include "core/query/query.hpp"

namespace hitlab {
namespace {

/// A pair that touches in this share of the poses counts as always touching, as in MoveIt.
constexpr double nearly_always = 0.95;
/// A pair that touches in a starting pose, and in this share of all, overlaps by design. A robot could not move
/// otherwise.
constexpr double by_design = 0.3;
/// Links whose hulls touch in a smaller share of the poses are tested even if their meshes were never seen to touch.
/// That costs few false alarms, and such rare contacts are the ones that a search misses.
constexpr double often = 0.01;
/// Within this share of its joint's range from one end, a gripper is closed.
constexpr double closed_share = 0.05;
/// By the number of joints between two links, the poses in which their meshes are tested at most.
constexpr std::array<int, 4> max_mesh_tests{1, 200, 500, 800};
/// So many poses show that a contact is rare.
constexpr int min_tries = 60;

// Sampling misses a contact that needs several joints near their limits at once. So before a pair is classed as never
// touching, a descent from several poses tries to bring it into contact: first the hulls, and then the meshes.

constexpr std::size_t hull_starts = 8, mesh_starts = 24;
/// The hulls start from the closest of so many poses.
constexpr int start_poses = 2000;
constexpr int descent_steps = 30;
/// The first step moves no joint by more than this share of its range, and a step is not made shorter than the last.
constexpr double first_stride = 0.12, last_stride = 0.002;

/// The joints that move one link relative to another.
class Chain {
public:
    Chain(const Robot& robot, const LinkPair& pair) : robot_(robot) {
        // A link comes after its parent, so the later one is not an ancestor of the other.
        for (LinkPair at = pair; at.first != at.second;) {
            const bool is_first = at.first > at.second;
            int& later = is_first ? at.first : at.second;
            steps_.push_back({later, is_first ? -1.0 : 1.0});
            const Link& link = robot.links[later];
            const int driver = link.mimic ? link.mimic->leader : later;
            is_loose = is_loose || link.is_loose();
            has_mimic = has_mimic || link.mimic;
            if (robot.is_driven(driver) && std::ranges::count(drivers, driver) == 0) drivers.push_back(driver);
            top_ = later = robot.parent_of(later);
        }
        std::ranges::reverse(steps_);
    }

    /// Sets the places of the chain's links, in the frame of the link at its top.
    void place(const JointValues& values, std::vector<Affine>& places) const {
        places.resize(robot_.links.size());
        places[top_] = {};
        for (const auto& [link, side] : steps_)
            places[link] = places[robot_.parent_of(link)] * robot_.local_place(link, values);
    }

    /// Returns how fast each driver moves the second link along `normal` relative to the first, at a point.
    [[nodiscard]] std::vector<double> gradient(std::span<const Affine> places, const Vec3& point,
                                               const Vec3& normal) const {
        std::vector<double> rates(drivers.size());
        for (const auto& [link, side] : steps_) {
            const Mimic mimic = robot_.links[link].mimic.value_or(Mimic{link});
            const auto driver = std::ranges::find(drivers, mimic.leader);
            if (driver == drivers.end()) continue;
            const Joint& joint = robot_.tree.joints[link];
            const Vec3 axis = places[link].linear * joint.axis;
            const Vec3 velocity = joint.slides ? axis : cross(axis, point - places[link](joint.anchor));
            rates[driver - drivers.begin()] += side * mimic.multiplier * dot(velocity, normal);
        }
        return rates;
    }

    std::vector<int> drivers;
    bool has_mimic = false;
    /// Whether a planar or floating joint lies between the links, so that they could be anywhere.
    bool is_loose = false;

private:
    struct Step {
        int link;
        double side;  ///< 1 on the way to the second link, and -1 on that to the first.
    };

    const Robot& robot_;
    std::vector<Step> steps_;
    int top_ = 0;
};

class PairClassifier {
public:
    PairClassifier(const LinkShapes& shapes, const LinkPair& pair)
        : shapes_(shapes), robot_(shapes.robot()), chain_(robot_, pair), result_{pair} {
        starts_.fill({infinity, 0});
        if (!chain_.is_loose && shapes.are_adjacent(pair)) result_.verdict = PairClass::adjacent;
        is_decided_ = chain_.is_loose || result_.is_ignored();
    }

    /// Batches must be passed in order.
    void try_batch(const PoseBatch& batch) {
        if (is_decided_ || is_sampled_) return;
        if (batch.first() < start_poses) {
            const PoseBatch::Row spacings = batch.spacings(result_.links);
            for (int pose = batch.first(); pose < batch.end(); ++pose) {
                auto& start = starts_[pose % hull_starts];
                start = std::min(start, {spacings[pose - batch.first()], pose});
            }
        }
        const int limit = max_mesh_tests[std::min(chain_.drivers.size(), max_mesh_tests.size() - 1)];
        for (const int pose : batch.near_poses(result_.links)) {
            if (!shapes_.hulls_within(result_.links, batch.places(pose), 0)) continue;
            hull_poses_.push_back(pose);
            if (shapes_.really_within(result_.links, batch.places(pose), 0)) real_poses_.push_back(pose);
            tried_ = pose + 1;
            const auto touching = static_cast<double>(real_poses_.size());
            const bool is_often_apart = tried_ - touching > (1 - nearly_always) * limit;
            const bool is_share_known = tried_ >= (touching < by_design / 2 * tried_ ? min_tries : 3 * min_tries);
            is_sampled_ = std::ssize(hull_poses_) >= limit ||
                          (touching > 0 && is_often_apart && is_share_known && !may_be_jaws());
            if (is_sampled_) return;
        }
        tried_ = batch.end();
    }

    ClassifiedPair conclude(std::span<const NamedPose> starting) {
        if (!is_decided_) result_.verdict = verdict(starting);
        return result_;
    }

private:
    PairClass verdict(std::span<const NamedPose> starting) {
        if (!real_poses_.empty()) result_.example = sampled_pose(robot_, real_poses_.front());
        if (static_cast<double>(real_poses_.size()) >= nearly_always * tried_) return PairClass::always;
        if (are_jaws()) return PairClass::closing;
        const auto touches_in = [&](const NamedPose& pose) {
            chain_.place(pose.values, places_);
            return shapes_.really_within(result_.links, places_, 0);
        };
        const bool is_frequent = static_cast<double>(real_poses_.size()) >= by_design * tried_;
        if (is_frequent && std::ranges::any_of(starting, touches_in)) return PairClass::resting;
        if (!real_poses_.empty()) return PairClass::sometimes;
        std::vector<JointValues> near;
        for (const NamedPose& pose : starting) {
            chain_.place(pose.values, places_);
            if (shapes_.hulls_within(result_.links, places_, 0)) near.push_back(pose.values);
        }
        const bool is_a_nuisance = !near.empty() || static_cast<double>(hull_poses_.size()) > often * tried_;
        for (std::size_t i = 0; i < std::min(mesh_starts, hull_poses_.size()); ++i)
            near.push_back(sampled_pose(robot_, hull_poses_[i]));
        // With one or two joints, the samples and the descents leave no room for a contact.
        const bool do_hulls_decide = !is_a_nuisance && chain_.drivers.size() > 2;
        for (const auto& [spacing, pose] : starts_) {
            if (near.size() >= (do_hulls_decide ? 1 : hull_starts)) break;
            JointValues values = sampled_pose(robot_, pose);
            if (descend(values, [&] { return between_hulls(); })) near.push_back(std::move(values));
        }
        if (near.empty()) return PairClass::never;
        result_.example = near.front();
        return do_hulls_decide || can_meshes_meet(near) ? PairClass::sometimes : PairClass::never;
    }

    [[nodiscard]] bool may_be_jaws() const {
        return chain_.has_mimic && chain_.drivers.size() == 1 &&
               robot_.links[chain_.drivers[0]].joint != JointType::continuous;
    }

    /// Returns whether the links are a gripper's jaws. If those were tested, no planner could close the gripper.
    bool are_jaws() {
        if (!may_be_jaws()) return false;
        const int joint = chain_.drivers[0];
        const Vec2 range = robot_.range_of(joint);
        for (const double end : {range.x, range.y}) {
            const auto is_closed = [&](int pose) {
                return std::abs(sampled_pose(robot_, pose)[joint] - end) <= closed_share * (range.y - range.x);
            };
            JointValues closed = robot_.rest_values();
            closed[joint] = end;
            chain_.place(closed, places_);
            const double slack = 0.01 * shapes_.ball(result_.links.second).radius;
            if (shapes_.really_within(result_.links, places_, slack) && std::ranges::all_of(real_poses_, is_closed))
                return true;
        }
        return false;
    }

    /// The normal runs from the first link to the second.
    [[nodiscard]] Impact between_hulls() const {
        const auto [a, b] = result_.links;
        const Convex first = convex_of(shapes_.hull(a), places_[a]), second = convex_of(shapes_.hull(b), places_[b]);
        return is_within(second, first, 0) ? Impact{} : separation(second, first);
    }

    /// Finds two points of the meshes that are nearest to each other, though only locally, from a point of the first.
    [[nodiscard]] Impact between_meshes(Vec3& seed) const {
        constexpr int rounds = 4;
        const auto [a, b] = result_.links;
        const Affine into_first = places_[a].inverse() * places_[b], into_second = into_first.inverse();
        Vec3 other(0);
        for (int round = 0; round < rounds; ++round) {
            other = into_first(closest_point(shapes_.real(b)->world(), into_second(seed)).value().point);
            seed = closest_point(shapes_.real(a)->world(), other).value().point;
        }
        const double apart = distance(seed, other);
        const bool is_close = apart < 0.02 * shapes_.ball(a).radius;
        if (apart == 0 || (is_close && shapes_.really_within(result_.links, places_, 0))) return {};
        return {apart, places_[a].linear * (other - seed) / apart, places_[a](seed)};
    }

    bool can_meshes_meet(std::vector<JointValues>& starts) {
        Random random(1);
        const Aabb& box = shapes_.real(result_.links.first)->collider().bounds();
        for (std::size_t i = 0; i < std::max(mesh_starts, starts.size()); ++i) {
            JointValues values = starts[i % starts.size()];
            Vec3 seed = random.in_box(box);
            chain_.place(values, places_);
            const bool touches = i < starts.size() && shapes_.really_within(result_.links, places_, 0);
            if (!touches && !descend(values, [&] { return between_meshes(seed); })) continue;
            result_.example = std::move(values);
            return true;
        }
        return false;
    }

    /// Takes Newton steps on the clearance, within the joints' limits. Returns whether the links meet.
    template <class Measure>
    bool descend(JointValues& values, const Measure& measure) {
        chain_.place(values, places_);
        Impact nearest = measure();
        std::vector<double> rates = chain_.gradient(places_, nearest.point, nearest.normal);
        double stride = first_stride;
        for (int step = 0; step < descent_steps && nearest.distance > 0 && stride > last_stride; ++step) {
            const JointValues next = stepped(values, rates, nearest.distance, stride);
            if (next == values) break;
            chain_.place(next, places_);
            const Impact nearer = measure();
            if (nearer.distance > 0.995 * nearest.distance) stride /= 3;
            if (nearer.distance >= nearest.distance) continue;
            std::tie(values, nearest) = std::pair(next, nearer);
            rates = chain_.gradient(places_, nearest.point, nearest.normal);
        }
        return nearest.distance <= 0;
    }

    /// The step aims past the contact, since one that only just reaches it may never quite do so.
    [[nodiscard]] JointValues stepped(JointValues values, std::vector<double> rates, double apart,
                                      double stride) const {
        constexpr double overshoot = 1.5;
        double steepness = 0, largest = 0;
        for (std::size_t i = 0; i < rates.size(); ++i) {
            const Vec2 range = robot_.range_of(chain_.drivers[i]);
            const double value = values[chain_.drivers[i]];
            rates[i] *= (rates[i] > 0 ? value > range.x : value < range.y) ? range.y - range.x : 0;
            steepness += square(rates[i]);
            largest = std::max(largest, std::abs(rates[i]));
        }
        for (std::size_t i = 0; i < rates.size() && steepness > 0; ++i) {
            const Vec2 range = robot_.range_of(chain_.drivers[i]);
            const double move =
                rates[i] * std::min(overshoot * apart / steepness, stride / largest) * (range.y - range.x);
            values[chain_.drivers[i]] = std::clamp(values[chain_.drivers[i]] - move, range.x, range.y);
        }
        return values;
    }

    const LinkShapes& shapes_;
    const Robot& robot_;
    Chain chain_;
    ClassifiedPair result_;
    bool is_decided_ = false, is_sampled_ = false;
    /// The number of poses that were tried, and those of them in which the hulls and the meshes touch.
    int tried_ = 0;
    std::vector<int> hull_poses_, real_poses_;
    /// For each subset of the poses, the smallest spacing and the pose that had it.
    std::array<std::pair<double, int>, hull_starts> starts_;
    std::vector<Affine> places_;
};

}  // namespace

Result<std::vector<ClassifiedPair>> classify_pairs(const LinkShapes& shapes, Progress* progress) {
    const ProfileScope scope("Classify pairs");
    std::vector<std::optional<PairClassifier>> classifiers;
    for (const LinkPair& pair : shapes.pairs()) classifiers.emplace_back(std::in_place, shapes, pair);
    for_each_batch(shapes, 0, classifying_poses, classifiers.size(), progress,
                   [&](std::size_t pair, const PoseBatch& batch) { classifiers[pair].value().try_batch(batch); });
    const std::vector<NamedPose> starting = starting_poses(shapes.robot());
    std::vector<ClassifiedPair> pairs(classifiers.size());
    parallel_each(pairs.size(), [&](std::size_t i) {
        if (keep_going(progress, 1)) pairs[i] = classifiers[i].value().conclude(starting);
        classifiers[i].reset();
    });
    if (!keep_going(progress, 1)) return fail("cancelled");
    return pairs;
}

}  // namespace hitlab
