#pragma once

#include "core/fit/common/distance.hpp"
#include "core/robot/link_rules.hpp"
#include "core/robot/link_shapes.hpp"

// A link is cut by planes into pieces, and each piece is enclosed by one convex part. Whatever the cuts are, the parts
// together thus enclose the link. part_budget.hpp decides which pieces are cut.

namespace hitlab {

/// A point in the air that a part should not contain.
struct AirPoint {
    Vec3 point{0};
    double weight = 0;
};

class LinkPiece {
public:
    /// Makes the one piece of a whole surface, which must have triangles. `link` has all of the link's visuals. It and
    /// `style` must outlive the piece and its halves. A `part` that encloses the surface is used until the piece is
    /// cut.
    LinkPiece(Mesh surface, const DistanceTarget& link, const PartStyle& style, const std::optional<Shape>& part = {});
    /// Makes a piece that cannot be cut, of a part that is given.
    explicit LinkPiece(const Shape& part);

    [[nodiscard]] const Shape& part() const { return touchable_.collider().parts()[0]; }
    [[nodiscard]] const Touchable& touchable() const { return touchable_; }
    [[nodiscard]] bool can_be_cut() const { return link_ != nullptr; }
    [[nodiscard]] double volume() const { return volume_; }
    /// Returns the largest distance from the link that samples of the part's surface have.
    [[nodiscard]] double bulge() const;
    /// Returns points between the link and those samples that are farther from it than `gap`. Their weights add up
    /// to 1.
    [[nodiscard]] std::vector<AirPoint> air_beyond(double gap) const;
    /// Adds the point that bulges most to the samples, which makes bulge() exact.
    void measure_bulge();

    /// Returns up to `ways` pairs of halves, which have the least volume and the least weight of `air` in their parts.
    /// The weights are in units of the piece's volume. Returns none if the piece is too small to cut.
    [[nodiscard]] std::vector<std::vector<LinkPiece>> halves(std::span<const AirPoint> air,
                                                             std::span<const Vec3> normals, std::size_t ways) const;
    /// Returns the same piece with a hull that is tight along `normals`, as those of halves() are.
    [[nodiscard]] LinkPiece facing(std::span<const Vec3> normals) const;
    [[nodiscard]] LinkPiece merged_with(const LinkPiece& other) const;

private:
    /// A point of the part's surface that is in the air, and the nearest point of the link.
    struct Sample {
        Vec3 point, nearest;
    };

    LinkPiece(const LinkPiece& like, std::vector<Plane> cuts, Mesh surface, Mesh proxy, std::span<const Vec3> normals);
    [[nodiscard]] Shape fitted_part() const;
    void sample_part();
    void add_sample(const Vec3& point);

    const DistanceTarget* link_ = nullptr;
    const PartStyle* style_ = nullptr;
    std::vector<Plane> cuts_;
    /// The directions that its hull was made tight along.
    std::vector<Vec3> normals_;
    Mesh surface_;
    /// The surface with few triangles, on which cuts are tried.
    Mesh proxy_;
    Touchable touchable_;
    double volume_ = 0;
    std::vector<Sample> samples_;
    bool is_measured_ = false;
};

/// Returns the distance from a point to a link's visuals if it is in the air, and 0 if they surround it.
double distance_in_air(const World& link, const Vec3& point);

}  // namespace hitlab
