#include "core/walk/check/gaps.hpp"

#include <bit>

#include "core/mesh/shapes.hpp"
#include "core/query/pieces.hpp"

namespace hitlab {
namespace {

/// Two faces that bend by less than 25 degrees have no sharp edge.
constexpr double flat_cosine = -0.906;

/// The interval of a section's lines that one convex piece blocks.
struct BlockedInterval {
    double low = infinity, high = -infinity;
};

/// Projects a triangle. Its corners are relative to the section's centre, in the axes along, inward and plane normal.
BlockedInterval interval_blocked_by(const Corners& corners, double half_depth) {
    std::array<Vec2, 2> ends{};
    std::size_t count = 0;
    for (int i = 0; i < 3; ++i) {
        const Vec3 &a = corners[i], &b = corners[(i + 1) % 3];
        if ((a.z < 0) != (b.z < 0)) ends[count++] = mix(Vec2(a), Vec2(b), a.z / (a.z - b.z));
    }
    if (ends[0].y > ends[1].y) std::swap(ends[0], ends[1]);
    const auto [near, far] = ends;
    if (count == 0 || near.y > half_depth || far.y < -half_depth) return {};
    const auto at_depth = [&](double y) {
        return std::lerp(ends[0].x, ends[1].x, (y - ends[0].y) / (ends[1].y - ends[0].y));
    };
    const double first = near.y < -half_depth ? at_depth(-half_depth) : near.x;
    const double last = far.y > half_depth ? at_depth(half_depth) : far.x;
    return {std::min(first, last), std::max(first, last)};
}

std::uint64_t hash_of(const Vec3& point) {
    std::uint64_t hash = 0;
    for (const double coordinate : {point.x, point.y, point.z}) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash;
}

/// Collects the triangles of one part at a time, and pairs them by their edges.
class EdgeFinder {
public:
    explicit EdgeFinder(const Vec3& origin) : origin_(origin) {}

    void add(const ConvexPiece& piece) {
        if (std::exchange(part_, {piece.object, piece.part}) != ObjectPart{piece.object, piece.part}) finish_part();
        if (const auto* triangle = std::get_if<Corners>(&piece.shape)) faces_.push_back(*triangle);
        if (const auto* convex = std::get_if<Convex>(&piece.shape)) convex->add_faces_to(faces_);
        if (const auto* box = std::get_if<Box>(&piece.shape)) {
            const Mesh mesh = box_mesh(*box);
            for (std::size_t i = 0; i < mesh.triangles.size(); ++i) faces_.push_back(mesh.corners(i));
        }
    }

    std::vector<SharpEdge> finish() {
        finish_part();
        return std::move(edges_);
    }

private:
    void finish_part() {
        sides_.clear();
        for (std::uint32_t face = 0; face < faces_.size(); ++face) {
            const std::array hashes{hash_of(faces_[face][0]), hash_of(faces_[face][1]), hash_of(faces_[face][2])};
            for (std::uint32_t i = 0; i < 3; ++i) sides_.emplace_back(hashes[i] + hashes[(i + 1) % 3], 3 * face + i);
        }
        std::ranges::sort(sides_);
        for (std::size_t first = 0, end = 0; first < sides_.size(); first = end) {
            while (end < sides_.size() && sides_[end].first == sides_[first].first) ++end;
            add_edge(std::span(sides_).subspan(first, end - first));
        }
        faces_.clear();
    }

    void add_edge(std::span<const std::pair<std::uint64_t, std::uint32_t>> sides) {
        const auto corner = [&](std::uint32_t side, std::uint32_t i) { return faces_[side / 3][(side + i) % 3]; };
        const Vec3 from = corner(sides[0].second, 0), to = corner(sides[0].second, 1);
        const Vec3 along = normalize_or(to - from, Vec3(0));
        // These lead from the edge into its faces. A face that is there twice counts once.
        std::array<Vec3, 2> into{};
        std::size_t count = 0;
        for (const auto& [hash, side] : sides) {
            const Vec3 inward = normalize_or(cross(cross(along, corner(side, 2) - from), along), Vec3(0));
            const auto is_same = [&](const Vec3& known) { return dot(known, inward) > 1 - 1e-9; };
            if (inward == Vec3(0) || std::ranges::any_of(into, is_same)) continue;
            if (count == into.size()) return;
            into[count++] = inward;
        }
        const Vec3 front = cross(along, into[0]);
        if (count == 1) edges_.push_back({from + origin_, to + origin_, {{{front, -into[0]}, {into[0], front}}}, 2});
        if (count != 2 || dot(into[0], into[1]) < flat_cosine) return;
        const bool is_wound_alike = sides.size() == 2 && corner(sides[1].second, 0) == to;
        if (is_wound_alike && dot(front, into[1]) > 0) return;
        const auto along_face = [&](std::size_t face) {
            const Vec3 normal = cross(along, into[face]);
            return Passing{into[face], dot(normal, into[1 - face]) < 0 ? normal : -normal};
        };
        const Vec3 outward = -normalize(into[0] + into[1]);
        edges_.push_back(
            {from + origin_, to + origin_, {along_face(0), along_face(1), {cross(along, outward), outward}}, 3});
    }

    Vec3 origin_;
    ObjectPart part_;
    std::vector<Corners> faces_;
    /// Each side of each face, with a hash of its ends.
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sides_;
    std::vector<SharpEdge> edges_;
};

}  // namespace

std::vector<SharpEdge> sharp_edges_in(const LevelCheckContext& context, const Aabb& box) {
    EdgeFinder finder(box.center());
    find_pieces_at(context.colliders(), box.center(), {box.size() / 2.0}, context.player().layers, no_object,
                   [&](const ConvexPiece& piece, PieceLimits& /*limits*/) { finder.add(piece); });
    return finder.finish();
}

std::optional<Gap> gap_round(const LevelCheckContext& context, const Vec3& middle, const Passing& line,
                             double half_depth, const Vec2& range) {
    const Mat3 axes(line.across, line.through, cross(line.across, line.through));
    const Convex segment(QueryShape{{0, half_depth, 0}, 0, axes}, Vec3(0));
    std::optional<Gap> gap = Gap();
    const double offset = (range.x + range.y) / 2;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& limits) {
        BlockedInterval blocked;
        if (const auto* t = std::get_if<Corners>(&piece.shape)) {
            blocked = interval_blocked_by({(*t)[0] * axes, (*t)[1] * axes, (*t)[2] * axes}, half_depth);
        } else if (const auto enters = sweep(segment, line.across, piece.convex())) {
            const auto leaves = sweep(segment, -line.across, piece.convex());
            blocked = {enters->distance, leaves ? -leaves->distance : enters->distance};
        }
        blocked = {blocked.low + offset, blocked.high + offset};
        if (!gap || blocked.low > std::min(blocked.high, range.y) || blocked.high < range.x) return;
        if (blocked.low > 0) {
            if (blocked.low < gap->high) std::tie(gap->high, gap->objects[1]) = std::pair(blocked.low, piece.object);
        } else if (blocked.high < 0) {
            if (blocked.high > gap->low) std::tie(gap->low, gap->objects[0]) = std::pair(blocked.high, piece.object);
        } else {
            gap.reset();
            limits = {-infinity, -infinity};
        }
    };
    find_pieces_at(context.colliders(), middle + line.across * offset, {{range.y - offset, half_depth, 0}, 0, axes},
                   context.player().layers, no_object, visit);
    return gap;
}

}  // namespace hitlab
