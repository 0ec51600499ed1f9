#include "app/cli/shared_options.hpp"
#include "app/document/editor.hpp"
#include "core/view/draw/render_queue.hpp"

namespace hitlab::cli {
namespace {

class DrawCallsCommand : public Command {
public:
    void declare(Options& options) override {
        options.path("TARGET", target_, "A scene or a model").required();
        options.size(size_);
        declare_target_options(options, load_);
    }

    Result<> run() override {
        HITLAB_TRY(scene, load_scene(target_, load_));
        Editor editor;
        editor.viewpoint.aspect = static_cast<double>(size_.x) / size_.y;
        editor.show(Stage(std::move(scene)));
        DrawList list{View(editor.viewpoint.camera, size_)};
        Font font;
        Sketch sketch(list, font);
        Painter().paint(sketch, editor.document.stage(), {});

        std::vector<Json> calls;
        for (const DrawCall& call : sort_and_batch(list).calls) {
            const DrawItem& item = call.item;
            calls.push_back(Json::object({{"name", item.name},
                                          {"queue", item.queue},
                                          {"sorting_order", item.sorting_order},
                                          {"reason", call.reason},
                                          {"state", describe(item.state)},
                                          {"instances", item.mesh ? item.count : 1}}));
        }
        print(Json::list(calls).text() + "\n");
        return {};
    }

private:
    Path target_;
    LoadOptions load_;
    glm::ivec2 size_{1280, 720};
};

}  // namespace

CommandPtr draw_calls_command() {
    return std::make_unique<DrawCallsCommand>();
}

}  // namespace hitlab::cli
