#include "core/ops/addon.hpp"

#include "app/cli/command.hpp"
#include "app/document/godot_link.hpp"

namespace hitlab::cli {
namespace {

class AddonCommand : public Command {
public:
    void declare(Options& options) override {
        options.path("PROJECT", project_, "The folder of a Godot project").required();
        options.path("--request", request_, "Install nothing, and answer this request of the add-on");
    }

    Result<> run() override {
        if (!request_.empty()) return ops::answer_addon(request_);
        HITLAB_TRY(report, ops::run(ops::AddonRequest{project_, own_program()}));
        for (const std::string& note : report.warnings) fmt::print(stderr, "hitlab: {}\n", note);
        print(report.to_json().text() + "\n");
        return {};
    }

private:
    Path project_, request_;
};

}  // namespace

CommandPtr addon_command() {
    return std::make_unique<AddonCommand>();
}

}  // namespace hitlab::cli
