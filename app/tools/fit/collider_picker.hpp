#pragma once

#include "app/document/fitter.hpp"
#include "app/tools/tool.hpp"

// The controls for choosing a collider, which several panels share.

namespace hitlab {

/// Draws two rows of buttons, with `current` highlighted. Returns the choice that was pressed.
std::optional<ColliderChoice> pick_collider(const std::optional<ColliderChoice>& current);

/// Draws the top of the Collider tab: what is selected, and the picker, which fits at once. Locked parts stay.
void draw_collider_choice(Context& context, Fitter& fitter);

/// Edits the max gap, in metres. A gap of 0 means `default_gap`, which may be 0 if it is unknown. Returns true when the
/// user commits a new value.
bool edit_gap(double& gap, double default_gap, const char* id = "Ignore detail under");

/// Edits the max parts or triangles of a fit for shots. Returns whether it changed.
bool edit_size_limit(FitOptions& options);

// Each of these returns true when the user commits a new value.

/// Edits the shapes of a fit for contact. None means `defaults`, and a mesh is offered only if it is among those.
bool edit_shapes(std::vector<ShapeType>& chosen, std::span<const ShapeType> defaults = default_contact_shapes);
bool edit_left_out(std::vector<std::string>& names);
bool edit_body(std::optional<BodyType>& body);
bool edit_player(PlayerCapsule& player);

void draw_shape_legend();

class AdvancedFitOptions {
public:
    /// Draws the options that apply to the fitter's current choice.
    void draw(Fitter& fitter, const AssetPtr& model);

private:
    void draw_for_shots(Fitter& fitter, const AssetPtr& model);

    std::weak_ptr<const Asset> symmetry_tested_on_;
    bool is_symmetric_ = false;
};

}  // namespace hitlab
