// Draws with the real renderer into an offscreen context, and looks at pixels.

#include <SDL.h>

#include "core/io/documents/scene_file.hpp"
#include "core/scene/figure.hpp"
#include "core/view/hud/hud_painter.hpp"
#include "core/view/paint/floor_tint.hpp"
#include "core/view/paint/painter.hpp"
#include "render/renderer.hpp"
#include "tests/support/characters.hpp"

namespace hitlab::test {
namespace {

constexpr Color red = rgb(0xff0000), green = rgb(0x00ff00), blue = rgb(0x0000ff);

class Pixels : public ::testing::Test {
protected:
    void SetUp() override {
        if (!on_windows) SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
        ASSERT_EQ(SDL_Init(SDL_INIT_VIDEO), 0) << SDL_GetError();
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        ASSERT_TRUE(SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 8, 8, SDL_WINDOW_OPENGL))) << SDL_GetError();
        must(Renderer::load_gl(SDL_GL_GetProcAddress));
        renderer.emplace();
    }

    void TearDown() override {
        renderer.reset();
        SDL_Quit();
    }

    Image picture(DrawList list, const Hud& shown) {
        HudPainter().paint(list, font, std::make_shared<Hud>(shown), 0.4);
        renderer->draw(sort_and_batch(list), Polish::none);
        return renderer->read_picture();
    }

    /// The strongest of red, green and blue at points 0, 20 and 40 to the right of the centre; '.' for none.
    std::string seen() {
        const Image image = picture(world, hud);
        std::string letters;
        for (const int x : {60, 80, 100}) {
            const Vec3 color(image.at(x, 60));
            letters += max_component(color) < 30 ? '.' : "RGB"[largest_axis(color)];
        }
        return letters;
    }

    static Widget square(const char* name, int depth, float half, Color color) {
        return {depth, 0, false, name, {glm::vec2(-half), glm::vec2(half)}, color};
    }
    [[nodiscard]] EffectLayer ball(double z, double scale, Color color) const {
        return {.z = z, .color = color, .asset = built_in_asset("sphere"), .scale = scale};
    }

    std::optional<Renderer> renderer;
    Font font;
    RenderMeshPtr sphere = make_render_mesh(sphere_mesh({Vec3(0), 1}), "ball");
    DrawList world{View({{0, 0, 8}, Vec3(0)}, {120, 120})};
    /// A red background and a small blue icon in one batch, and a green ball of a size between them.
    Hud hud{{{}},
            {{.name = "panel", .widgets = {square("background", 0, 50, red), square("icon", 1, 10, blue)}}},
            {{.name = "effect", .panel = "panel", .widget = "background", .size = 60, .layers = {ball(0, 1, green)}}}};
};

TEST_F(Pixels, FrontAndBack) {
    EXPECT_EQ(seen(), "BGR");
    hud.effects[0].attachment = Attachment::back;
    EXPECT_EQ(seen(), "BRR");
    hud.effects[0].widget = "icon";
    EXPECT_EQ(seen(), "BGR");
    hud.effects[0].attachment = Attachment::front;
    EXPECT_EQ(seen(), "GGR");
    hud.panels[0].widgets[1].depth = -1;
    EXPECT_EQ(seen(), "RRR");
}

TEST_F(Pixels, EqualLeavesTheOrderToTheQueuesOwnRules) {
    Effect& effect = hud.effects[0];
    effect.attachment = Attachment::equal;
    EXPECT_EQ(seen(), "BRR") << "opaque comes first";
    effect.layers[0] = ball(1, 1, faded(green, 0.9));
    EXPECT_EQ(seen(), "GGR") << "transparent goes far to near";
    effect.layers[0].z = -1;
    EXPECT_EQ(seen(), "BRR");
    effect.queue = 3001;
    EXPECT_EQ(seen(), "GGR");
}

TEST_F(Pixels, EachSpotOfAFloorHasItsOwnTint) {
    const World floor = world_of(Box{{0, -1, 0}, {8, 1, 2}});
    const CharacterController controller(floor, {});
    const StandingRoom room = must(StandingRoom::from(controller, controller.fall({0, 1, 0}), Reach::everywhere));
    const RenderMeshPtr tint = FloorSheet(room).tinted([&](std::uint32_t spot) {
        const double x = room.spots()[spot].feet.x;
        return x < 0.8 ? red : x < 2.3 ? Color(0) : blue;
    });
    hud = {};
    world = DrawList(View({{0, 8, 0.01}, Vec3(0)}, {120, 120}));
    Sketch sketch(world, font);
    draw_floor_tint(sketch, tint, faded(white, 0.6));
    EXPECT_EQ(seen(), "R.B");
}

TEST_F(Pixels, ReversedZ) {
    hud.panels[0].widgets.pop_back();
    hud.effects[0].layers = {ball(0, 1, faded(green, 0.9)), ball(1, 0.3, faded(blue, 0.9))};
    EXPECT_EQ(seen(), "BGR");
    hud.effects[0].reverse_z = true;
    EXPECT_EQ(seen(), "GGR");
}

TEST_F(Pixels, AModelKeepsItsOwnDepthOrderAndALaterEffectCoversIt) {
    hud.panels[0].widgets.pop_back();
    hud.effects[0].layers = {ball(0, 1, green), ball(1, 0.3, blue)};
    hud.effects[0].reverse_z = true;
    EXPECT_EQ(seen(), "BGR");
    hud.effects[0].layers[0].depth_test = false;
    EXPECT_EQ(seen(), "GGR");
    hud.effects.push_back({.name = "later", .panel = "panel", .size = 60, .layers = {ball(-5, 0.3, red)}});
    EXPECT_EQ(seen(), "RGR");
}

TEST_F(Pixels, SortingOrderBeatsQueue) {
    hud.panels.push_back(
        {.name = "other", .depth = -1, .start_queue = 1000, .widgets = {square("cover", 0, 25, blue)}});
    EXPECT_EQ(seen(), "BGR");
    hud.panels[1].sorting_order = 1;
    EXPECT_EQ(seen(), "BBR");
}

TEST_F(Pixels, AnOpaqueItemHidesATransparentOneBehindIt) {
    hud = {};
    world.add({.queue = queue::transparent, .state = DrawState::blended(Shader::wire), .mesh = sphere},
              Affine{Mat3(5), {0, 0, -8}}, faded(green, 0.9));
    world.add({.mesh = sphere}, Affine{}, red);
    EXPECT_EQ(seen(), "RG.");
    world.items[0].state.depth_test = DepthTest::always;
    EXPECT_EQ(seen(), "GG.");
    world.items[0].state.depth_test = DepthTest::nearer;
    world.items[1].state.depth_write = false;
    EXPECT_EQ(seen(), "GG.");
}

TEST_F(Pixels, NothingBleedsThroughTheSamplesDialogUnlessNoRoomIsMade) {
    Hud sample = *must(load_target(source_folder / "assets/scenes/draw_order.json")).scene.notes.hud;
    const DrawList empty{View({}, {800, 500})};
    const Panel dialog = sample.panels[1];
    const Image alone = picture(empty, {sample.materials, {dialog}});
    const auto pixels_through = [&] {
        const Image image = picture(empty, sample);
        const glm::vec2 anchor = dialog.anchor * glm::vec2(800, 500);
        const glm::ivec2 low(anchor + dialog.widgets[0].rect.min + 5.0F),
            high(anchor + dialog.widgets[0].rect.max - 5.0F);
        int count = 0;
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) count += static_cast<int>(image.at(x, y) != alone.at(x, y));
        }
        return count;
    };
    EXPECT_EQ(pixels_through(), 0);
    sample.makes_room = false;
    EXPECT_GT(pixels_through(), 1000);
}

TEST_F(Pixels, ASectionCutsMeshesButNotMarkers) {
    hud = {};
    world.view = View({{0, 0, 8}, Vec3(0), 60, true}, {120, 120}, 1, {Vec3(-9), Vec3(9)}, Plane{{1, 0, 0}, 2});
    world.add({.mesh = sphere}, Affine{Mat3(4)}, red);
    EXPECT_EQ(seen(), "RR.");
    world.items[0].state.stays_whole = true;
    EXPECT_EQ(seen(), "RRR");
}

TEST_F(Pixels, OcclusionDarkensACornerAndNotAnOpenFloor) {
    world.view = View({{0, 4, 4}, Vec3(0)}, {400, 400});
    world.add({.mesh = make_render_mesh(box_mesh(Aabb{{-9, -1, -9}, {9, 0, 9}}), "floor")}, Affine{}, white);
    world.add({.mesh = make_render_mesh(box_mesh(Aabb{{-9, 0, -9}, {9, 5, 0}}), "wall")}, Affine{}, white);
    world.has_occlusion = true;
    const auto brightness_at = [&](Polish polish, const Vec3& point) {
        renderer->draw(sort_and_batch(world), polish);
        const glm::ivec2 pixel(must(world.view.pixel(point)));
        return renderer->read_picture().at(pixel.x, pixel.y).g;
    };
    EXPECT_LT(brightness_at(Polish::occlusion, {0, 0, 0.04}), 0.9 * brightness_at(Polish::none, {0, 0, 0.04}));
    EXPECT_NEAR(brightness_at(Polish::occlusion, {0, 0, 2}), brightness_at(Polish::none, {0, 0, 2}), 3);
}

TEST_F(Pixels, TheFacesThatOneSeesOfABoxHaveShadesOfTheirOwn) {
    const RenderMeshPtr box = make_render_mesh(box_mesh(unit_cube), "box");
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 side = unit_cube.corner(corner);
        DrawList list{View({side * 3.0, Vec3(0)}, {120, 120})};
        list.add({.mesh = box}, Affine{}, rgb(0xb0b0b0));
        const Image image = picture(list, {});
        std::array<int, 3> shades{};
        for (int axis = 0; axis < 3; ++axis) {
            const glm::ivec2 pixel(must(list.view.pixel(Mat3(1)[axis] * side)));
            shades[axis] = image.at(pixel.x, pixel.y).g;
        }
        std::ranges::sort(shades);
        EXPECT_GE(std::min(shades[1] - shades[0], shades[2] - shades[1]), 6) << corner;
    }
}

TEST_F(Pixels, TheGpuSkinsAsQueriesDo) {
    // The figure also swells in its first clip.
    AssetTree tree = sample_figure()->rig()->tree();
    const int body = static_cast<int>(tree.nodes.size()) - 1;
    AssetMesh& mesh = tree.meshes[tree.nodes[body].mesh];
    mesh.morphs.emplace_back();
    for (const Vec3& vertex : mesh.model.mesh.vertices) mesh.morphs[0].offsets.emplace_back(0, 0, vertex.z);
    tree.clips[0].channels.push_back(
        {body, Channel::Property::morph_weights, Channel::Interpolation::linear, {0, 1}, {0.3F, 1}});
    const Model& model = sample_figure()->model();
    const auto asset =
        std::make_shared<Asset>(sample_figure()->source(), model, std::make_shared<Rig>(tree, model.mesh));

    Scene scene;
    for (Object& member : crowd_of(Object::of(asset), {Mat3(1), {1e5, 0, 0}}, {9, {0, 1, 2}}))
        scene.add(std::move(member));
    Stage stage(scene);
    stage.show_time(0.35);
    Random random(1);
    for (int hits = 0; hits < 40;) {
        const Vec3 eye = stage.bounds().center() + random.direction() * 8.0;
        const Vec3 target = random.in_box(stage.bounds());
        const std::optional<Hit> hit = raycast(stage.surfaces(), {eye, target - eye}, {.backfaces = true});
        // At a grazing angle, the rounding of the raster would be all that is measured.
        if (!hit || std::abs(dot(hit->normal, normalize(target - eye))) < 0.5) continue;
        ++hits;
        const View view({eye, target, 1}, {1, 1});
        EXPECT_NEAR(renderer->pick_depth(sort_and_batch(Painter::paint_for_picking(view, stage, all_layers))),
                    hit->distance, 2e-3);
    }
}

}  // namespace
}  // namespace hitlab::test
