#include "core/view/paint/floor_tint.hpp"

#include "core/walk/overlay.hpp"

namespace hitlab {

FloorSheet::FloorSheet(const StandingRoom& room) {
    std::vector<std::uint32_t> places;
    for (std::uint32_t spot = 0; spot < room.spots().size(); ++spot) {
        const std::uint32_t place = room.spots()[spot].place;
        if (!room.reach().places()[place].is_firm) continue;
        spots_.push_back(spot);
        places.push_back(place);
    }
    const Mesh squares = place_squares(room.reach(), places);
    const Aabb box = squares.bounds();
    bounds_ = {box.center(), box.diagonal() / 2};
    for (const Vec3& corner : squares.vertices) corners_.emplace_back(corner - bounds_.center);
}

RenderMeshPtr FloorSheet::tinted(const std::function<Color(std::uint32_t)>& color_of) const {
    RenderMesh mesh{.name = "floor tint", .bounds = bounds_};
    for (std::size_t i = 0; i < spots_.size(); ++i) {
        const Color color = color_of(spots_[i]);
        if (color.a == 0) continue;
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (std::size_t corner = 0; corner < 4; ++corner)
            mesh.vertices.push_back({corners_[4 * i + corner], {0, 127, 0, 0}, color});
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    if (mesh.indices.empty()) return nullptr;
    mesh.sections.push_back({0, static_cast<std::uint32_t>(mesh.indices.size())});
    return std::make_shared<const RenderMesh>(std::move(mesh));
}

void draw_floor_tint(Sketch& sketch, const RenderMeshPtr& sheet, Color color) {
    if (!sheet) return;
    sketch.list().add({.name = "Floor tint",
                       .queue = queue::transparent - 10,
                       .state = DrawState::blended(Shader::wire),
                       .mesh = sheet},
                      Affine{}, color);
}

}  // namespace hitlab
