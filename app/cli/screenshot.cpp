#include "app/cli/shared_options.hpp"
#include "app/shell/application.hpp"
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
        options.flag("--ui", with_ui_, "Capture the whole window, not only the viewport");
        options.number("--scale", window_.scale, 0.5, 4, "The scale of text and lines; 2 is 200%");
        clip_.declare(options);
        declare_target_options(options, load_);
    }

    [[nodiscard]] Result<> check() const override {
        HITLAB_CHECK(clip_.check());
        if (extension_of(output_) != ".png")
            return fail("--output: the picture is a PNG, so its name must end in .png");
        return {};
    }

    Result<> run() override {
        HITLAB_TRY(scene, clip_.load_posed(target_, load_));
        const OutputGuard guard(inputs_of(scene, target_));
        HITLAB_CHECK(guard.check(output_));
        HITLAB_TRY(picture, take_screenshot(std::move(scene), window_, with_ui_));
        return guard.write(output_, png_bytes(picture));
    }

private:
    Path target_, output_;
    LoadOptions load_;
    ClipOptions clip_;
    WindowOptions window_;
    bool with_ui_ = false;
};

}  // namespace

CommandPtr screenshot_command() {
    return std::make_unique<ScreenshotCommand>();
}

}  // namespace hitlab::cli
