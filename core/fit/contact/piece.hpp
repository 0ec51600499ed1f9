#pragma once

#include "core/fit/contact/polytope.hpp"
#include "core/fit/contact/task.hpp"

namespace hitlab::contact {

/// What there is of a model within a convex cell.
struct Piece {
    struct Face {
        std::uint32_t first = 0, count = 0;
        /// Toward the air, if that is on one side only.
        Vec3 normal{0};
        /// With air on both sides.
        bool is_sheet = false;
    };

    [[nodiscard]] std::span<const Vec3> corners_of(const Face& face) const {
        return std::span(points).subspan(face.first, face.count);
    }
    [[nodiscard]] double area_of(const Face& face) const { return length(polygon_normal(corners_of(face))) / 2; }
    void add(std::span<const Vec3> corners, Face like);
    void add(const Piece& other, const Affine& image);

    /// The faces' corners, followed by those of the cell that lie in the model's solid. A part that holds them all
    /// leaves no hollow.
    std::vector<Vec3> points;
    std::vector<Face> faces;
    /// The sides of the cell, which other pieces lie behind.
    std::vector<Plane> cuts;
};

/// All that the parts have to cover, in few enough faces to be cut up many times.
Piece whole_piece(const Task& task);

/// What lies below all of `planes`. A face that lies in one of them stays with the solid behind it.
Piece cut_out(const Task& task, const Piece& piece, std::span<const Plane> planes);

/// A plane in which much of a piece's surface lies.
struct Flat {
    Plane plane;
    double area = 0;
    bool is_sheet = false;
};

/// The largest first.
std::vector<Flat> flats_of(const Piece& piece, double flush);

/// How well one part would stand for a piece.
struct Appraisal {
    /// Of the part; empty for a round one.
    std::vector<Plane> planes;
    /// Those of them that were pushed in to clear a witness.
    std::vector<Plane> shaves;
    double volume = 0;
    /// Grows with the number of witnesses in the part, and with their depth.
    double burden = 0;
    bool fits = false;
    bool is_boxy = false;
    /// How many of the task's witnesses there were.
    std::size_t witnesses_seen = 0;
};

/// The piece must have a point.
Appraisal appraise(const Task& task, const Piece& piece);

}  // namespace hitlab::contact
