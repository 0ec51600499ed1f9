#include "app/cli/shared_options.hpp"
#include "app/shell/application.hpp"
#include "core/base/limits.hpp"
#include "core/io/image_file.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::cli {
namespace {

class ScreenshotCommand : public Command {
public:
    void declare(Options& options) override {
        options.path("TARGET", target_, "A scene or a model").required();
        options.path("-o,--output", output_, "The PNG file to write").required();
        options.size(window_.size);
        options.flag("--ui", shot_.with_ui, "Capture the whole window, not only the viewport");
        options.number("--scale", window_.scale, 0.5, 4, "The scale of text and lines; 2 is 200%");
        static constexpr std::array<std::string_view, 3> sides{"side", "top", "front"};
        options.one_of("--view", sides, "An orthographic view, from +X, +Y or +Z", [this](std::size_t axis) {
            shot_.side = Mat3(1)[static_cast<int>(axis)];
            return Result<>();
        });
        options.optional(shot_.cut, [&](double& height) -> auto& {
            return options.number("--cut", height, -limits::coordinate, limits::coordinate,
                                  "Leave out all that is above this height, in metres");
        });
        options.flag("--x-ray", shot_.x_ray, "Make the models translucent, to show the colliders inside");
        options.flag("--gaps", shot_.shows_gaps, "Tint where colliders and models differ");
        colliders_.declare(options, load_);
        clip_.declare(options, load_.import);
        declare_target_options(options, load_);
    }

    [[nodiscard]] Result<> check() const override {
        HITLAB_CHECK(clip_.check());
        HITLAB_CHECK(colliders_.check(load_));
        if (extension_of(output_) != ".png")
            return fail("--output: the picture is a PNG, so its name must end in .png");
        return {};
    }

    Result<> run() override {
        HITLAB_TRY(scene, colliders_.load(target_, load_));
        HITLAB_CHECK(clip_.apply_to(scene));
        const OutputGuard guard(inputs_of(scene, target_));
        HITLAB_CHECK(guard.check(output_));
        HITLAB_TRY(picture, take_screenshot(std::move(scene), window_, shot_));
        return guard.write(output_, png_bytes(picture));
    }

private:
    Path target_, output_;
    LoadOptions load_;
    ColliderOptions colliders_;
    ClipOptions clip_;
    WindowOptions window_;
    ScreenshotOptions shot_;
};

}  // namespace

CommandPtr screenshot_command() {
    return std::make_unique<ScreenshotCommand>();
}

}  // namespace hitlab::cli
