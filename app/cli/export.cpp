#include "app/cli/export.hpp"

#include "core/convert/collider_import.hpp"

namespace hitlab::cli {
namespace {

class ExportCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "export"; }
    [[nodiscard]] const char* summary() const override {
        return "Write a collider for Unity, Godot, Unreal, glTF, MuJoCo, ROS or OBJ";
    }

    void declare(Options& options) override {
        options.path("COLLIDER", collider_, "A collider file, an OBJ of convex groups, or a model with UCX_ meshes")
            .required();
        options.path("-o,--output", output_, "The file to write").required();
        options.path("--model", model_, "The model that it belongs to");
        declare_export(options, format_, settings_).required();
        options.import(import_);
    }

    Result<> run() override {
        for (const Path& input : {model_, collider_}) {
            if (std::error_code ignored; equivalent(input, output_, ignored))
                return fail("{}: the output would replace one of the inputs", output_.string());
        }
        HITLAB_TRY(file, open_collider(collider_, import_));
        warn(file.warnings);
        HITLAB_TRY(model, model_.empty() ? Model{} : read_model(model_, file.import.value_or(import_)));
        if (!model_.empty()) settings_.model = &model;
        if (settings_.name.empty()) settings_.name = model_.stem().string();
        HITLAB_TRY(notes, export_collider(*file.collider, export_formats()[format_.value()], output_, settings_));
        warn(notes);
        return {};
    }

private:
    Path collider_, output_, model_;
    ImportOptions import_;
    std::optional<std::size_t> format_;
    ExportOptions settings_;
};

}  // namespace

Options::Option& declare_export(Options& options, std::optional<std::size_t>& format, ExportOptions& settings) {
    static constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    options.add("--name", "TEXT", "Of the exported body (default the model's, or the output's)",
                [&settings](const std::string& text) {
                    settings.name = text;
                    return Result<>();
                });
    options.number("--unit-scale", settings.scale, above_zero, 1e15, "Multiply every exported length by this");
    options.optional(settings.up, [&](UpAxis& up) -> auto& {
        return options.choice("--up-axis", up, axes,
                              "The exported axis that our Y becomes; z for mjcf and urdf, else y");
    });
    options.flag("--importer", settings.with_importer, "With --to unity: also write the editor script beside it");
    return options.optional(format, [&](std::size_t& index) -> auto& {
        return options.choice("--to", index, export_format_names(), "The format");
    });
}

CommandPtr export_command() {
    return std::make_unique<ExportCommand>();
}

}  // namespace hitlab::cli
