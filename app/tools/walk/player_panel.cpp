#include "app/tools/walk/player_panel.hpp"

#include "app/ui/widgets.hpp"

namespace hitlab {
namespace {

void pick_stock_player(PlayerCapsule& player) {
    const auto stock = [&](int index) {
        PlayerCapsule other = PlayerCapsule::stock(static_cast<StockPlayer>(index));
        other.layers = player.layers;
        return other;
    };
    constexpr std::array<ui::Choice, 3> engines{
        {{"Godot", "A CharacterBody3D with the editor's template. It has no code for stairs."},
         {"Unity", "A CharacterController that moves as in the Starter Assets."},
         {"Unreal", "A default Character."}}};
    int chosen = 0;
    while (chosen < std::ssize(engines) && stock(chosen) != player) ++chosen;
    ui::row_label("Like");
    if (const std::optional<int> pressed = ui::choices(engines, chosen)) player = stock(*pressed);
}

void edit_capsule(PlayerCapsule& player) {
    pick_stock_player(player);
    ui::number("Radius", player.radius, "m", {1e-3, 1e3}, "The radius of the player's capsule.");
    ui::number("Height", player.height, "m", {2 * player.radius, 1e4},
               "The height of the capsule, including its caps.");
    if (double step = player.highest_step();
        ui::number("Step", step, "m", {0, player.height}, "The maximum step height that the player climbs.",
                   player.radius / 200)) {
        player.step = step;
        player.steps_up = true;
    }
    ui::number("Slope", player.slope, "degrees", {0, PlayerCapsule::steepest},
               "The maximum slope that the player can stand on.", 0.25);
    ui::number("Jump", player.jump, "m", {0, 200 * player.radius}, "How high the player jumps, or 0 if it does not.",
               player.radius / 50);
}

void edit_motion(PlayerCapsule& player, std::span<const std::string> layer_names) {
    ui::number("Speed", player.speed, "m/s", {1e-3, 1e6}, "The running speed, which also sets how far a jump goes.");
    ui::number("Gravity", player.gravity, "m/s²", {1e-3, 1e6}, "The gravity during a jump.");
    double crouched = player.crouched().height;
    if (ui::number("Crouched", crouched, "m", {2 * player.radius, player.height},
                   "The height of the player when it crouches."))
        player.crouch = crouched < player.height ? crouched : 0;
    ui::layer_mask("Layers", player.layers, layer_names);
}

void edit_region(const Context& context, std::optional<std::array<Vec3, 2>>& region, const PlayerCapsule& player) {
    const std::vector<ObjectId>& selection = context.document.selection();
    bool is_bounded = region.has_value();
    if (ui::toggle("Check only a box", is_bounded,
                   "It starts round the selection, or else round the level. Without it, the check covers the part of "
                   "the level that has things in it.")) {
        const Aabb box =
            (selection.empty() ? context.stage().bounds() : context.stage().bounds(selection)).inflated(player.height);
        region = is_bounded && !box.empty() ? std::optional(std::array{box.min, box.max}) : std::nullopt;
    }
    if (!region) return;
    ui::vector("From", (*region)[0], player.radius / 4, "One corner of the region.");
    ui::vector("To", (*region)[1], player.radius / 4, "The opposite corner.");
}

}  // namespace

bool player_panel(Context& context) {
    SceneNotes notes = context.document.notes();
    PlayerCapsule& player = notes.walk.player;
    if (ui::section("Player", true)) edit_capsule(player);
    if (ui::section("Motion and region")) {
        edit_motion(player, notes.layer_names);
        edit_region(context, notes.walk.region, player);
    }
    player.height = std::max(player.height, 2 * player.radius);
    player.step = std::min(player.step, player.height);
    if (player.crouch > 0) player.crouch = std::clamp(player.crouch, 2 * player.radius, player.height);
    if (notes.walk == context.document.notes().walk || !player.check()) return false;
    return context.document.edit(player == context.document.notes().walk.player ? "Change region" : "Change player",
                                 notes);
}

}  // namespace hitlab
