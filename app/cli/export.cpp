#include "app/cli/export.hpp"

#include "app/cli/batch.hpp"
#include "app/cli/target.hpp"
#include "app/cli/terminal.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/convert/collider_import.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab::cli {
namespace {

/// Every object that has one of the names. A name with a comma in it is found if it is given alone.
Result<std::vector<ObjectId>> objects_named(const Scene& scene, const std::string& list) {
    std::multimap<std::string_view, ObjectId> by_name;
    for (const ObjectId id : scene.all()) by_name.emplace(scene[id].name, id);
    std::vector<ObjectId> ids;
    for (const std::string_view name :
         by_name.contains(list) ? std::vector<std::string_view>{list} : split(list, ',')) {
        const auto [first, last] = by_name.equal_range(by_name.contains(name) ? name : trim(name));
        if (first == last) return fail("no object is called \"{}\"", excerpt(name));
        for (auto found = first; found != last; ++found) ids.push_back(found->second);
    }
    return ids;
}

class ExportCommand : public Command {
public:
    [[nodiscard]] const char* name() const override { return "export"; }
    [[nodiscard]] const char* summary() const override {
        return "Write a collider or a scene for Unity, Godot, Unreal, glTF, MuJoCo, ROS or OBJ";
    }

    void declare(Options& options) override {
        options
            .path("COLLIDER", input_,
                  "A collider file, an OBJ of convex groups or a model with UCX_ meshes; or a scene, or a model with "
                  "--split")
            .required();
        options.path("-o,--output", output_, "The file to write");
        options.path("--out-dir", out_folder_,
                     "For a folder of collider files, or one that fit has written: mirror it here");
        options.path("--model", model_, "The model that a collider belongs to");
        options.add("--only", "NAME,...", "Of a scene, these objects and all below them",
                    [this](const std::string& text) {
                        only_ = text;
                        return Result<>();
                    });
        declare_export(options, format_, settings_).required();
        declare_target_options(options, load_);
        options.ignored({"--unit", "--up", "--split"}, "on a folder", [this] { return !out_folder_.empty(); });
        options.ignored({"--split"}, "on a collider file", [this] { return out_folder_.empty() && !is_scene(); });
    }

    [[nodiscard]] Result<> check() const override {
        if (std::error_code ignored; is_directory(input_, ignored)) {
            if (out_folder_.empty() || !output_.empty())
                return fail("{} is a folder, so it needs --out-dir DIR, and no -o", input_.string());
            return model_.empty() && !only_ ? Result<>() : fail("--model and --only do not go with a folder");
        }
        if (output_.empty() || !out_folder_.empty())
            return fail("--output is required for a file; --out-dir is for a folder");
        if (!is_scene()) return only_ ? fail("--only needs a scene, or a model with --split") : Result<>();
        if (!format().takes_scenes())
            return fail("--to {} takes one collider; a scene goes to unity, godot, unreal or gltf", format().name);
        if (!model_.empty()) return fail("--model goes with a collider; a scene has its own models");
        return {};
    }

    Result<> run() override {
        if (!out_folder_.empty()) return run_export_folder(input_, out_folder_, format(), settings_);
        HITLAB_CHECK(OutputGuard(std::span(&input_, 1)).check(output_));
        HITLAB_TRY(exported, is_scene() ? prepare_scene() : prepare_collider());
        exported.inputs.push_back(input_);
        HITLAB_TRY(notes, write_export(std::move(exported)));
        warn(notes);
        return {};
    }

private:
    [[nodiscard]] const ExportFormat& format() const { return export_formats()[format_.value()]; }
    [[nodiscard]] bool is_scene() const { return (load_.split && is_model_file(input_)) || is_scene_file(input_); }

    [[nodiscard]] Result<Exported> prepare_collider() const {
        HITLAB_TRY(file, open_collider(input_, load_.import));
        warn(file.warnings);
        HITLAB_TRY(asset, model_.empty()
                              ? AssetPtr()
                              : load_asset(model_, file.import.value_or(load_.import), nullptr, load_.textures));
        ExportOptions options = settings_;
        if (asset) {
            warn(asset->model().warnings);
            options.model = &asset->model();
            options.rig = asset->rig().get();
        }
        options.model_file = model_;
        if (options.name.empty()) options.name = model_.stem().string();
        return prepare_export(*file.collider, format(), output_, options);
    }

    [[nodiscard]] Result<Exported> prepare_scene() const {
        HITLAB_TRY(scene, load_scene(input_, load_));
        const auto objects = only_ ? objects_named(scene, *only_) : std::vector<ObjectId>();
        if (!objects) return fail_in(input_.string(), objects.error());
        return prepare_scene_export(scene, *objects, format(), output_, settings_, TerminalProgress("Exporting").get());
    }

    Path input_, output_, out_folder_, model_;
    std::optional<std::string> only_;
    LoadOptions load_;
    std::optional<std::size_t> format_;
    ExportOptions settings_;
};

/// Has `option` refuse a value that leaves `is_wrong` true, whichever of two options comes second.
void refuse_if(Options::Option& option, std::function<bool()> is_wrong, const char* message) {
    option.parse = [parse = option.parse, is_wrong = std::move(is_wrong),
                    message](const std::string& text) -> Result<> {
        HITLAB_CHECK(parse(text));
        return is_wrong() ? fail("{}", message) : Result<>();
    };
}

void declare_body(Options& options, BodyDef& body) {
    const auto set_type = [&body](BodyType type) -> Result<> {
        if (body.type.value_or(type) != type) return fail("--free is --body moving, so give only one of them");
        body.type = type;
        return {};
    };
    options.add("--body", "NAME", "What it is to the engine: static, moving, trigger",
                [set_type](const std::string& text) -> Result<> {
                    const auto* const found = std::ranges::find(body_type_names, lower_case(text));
                    if (found == body_type_names.end())
                        return fail("\"{}\" is none of static, moving, trigger", excerpt(text));
                    return set_type(static_cast<BodyType>(found - body_type_names.begin()));
                });
    options.add("--free", "", "The same as --body moving: in MJCF and URDF, a free joint",
                [set_type](const std::string& /*text*/) { return set_type(BodyType::moving); });

    const auto number = [&](const char* name, std::optional<double>& value, double low, double high,
                            const char* help) -> auto& {
        return options.optional(value,
                                [&](double& read) -> auto& { return options.number(name, read, low, high, help); });
    };
    const auto has_both = [&body] { return body.mass && body.density; };
    const char* const not_both = "give --mass or --density, not both";
    refuse_if(number("--mass", body.mass, above_zero, limits::coordinate, "In kilograms"), has_both, not_both);
    refuse_if(
        number("--density", body.density, above_zero, limits::coordinate, "In kg a cubic metre; 1000 unless given"),
        has_both, not_both);
    number("--friction", body.material.friction, 0, 100, "Of its surface");
    number("--bounciness", body.material.restitution, 0, 1, "Of its surface");
}

}  // namespace

Options::Option& declare_export(Options& options, std::optional<std::size_t>& format, ExportOptions& settings) {
    static constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    options.add("--name", "TEXT", "Of the exported body (default the model's, or the output's)",
                [&settings](const std::string& text) {
                    settings.name = text;
                    return Result<>();
                });
    declare_body(options, settings.body);
    options.optional(settings.layer, [&](int& layer) -> auto& {
        return options.integer("--layer", layer, 0, layer_count - 1, "Its layer, counted from 0");
    });
    options.number("--unit-scale", settings.scale, above_zero, 1e15, "Multiply every exported length by this");
    options.optional(settings.up, [&](UpAxis& up) -> auto& {
        return options.choice("--up-axis", up, axes,
                              "The exported axis that our Y becomes; z for mjcf and urdf, else y");
    });
    options.flag("--visual", settings.with_visual, "With --to mjcf: also a geom that only shows the model");
    options.flag("--importer", settings.with_importer,
                 "With --to unity: also write the editor script, once in a project");
    const auto format_is = [&format](std::string_view name) { return export_formats()[*format].name == name; };
    options.ignored({"--name", "--body", "--free", "--mass", "--density", "--friction", "--bounciness", "--layer",
                     "--unit-scale", "--up-axis", "--visual", "--importer"},
                    "without --to", [&format] { return !format; });
    options.ignored({"--body", "--free", "--mass", "--density", "--friction", "--bounciness", "--layer"},
                    "in an OBJ, which holds only shapes", [&format, format_is] { return format && format_is("obj"); });
    options.ignored({"--visual"}, "without --to mjcf", [&format, format_is] { return format && !format_is("mjcf"); });
    options.ignored({"--importer"}, "without --to unity",
                    [&format, format_is] { return format && !format_is("unity"); });
    return options.optional(format, [&](std::size_t& index) -> auto& {
        return options.choice("--to", index, export_format_names(), "The format");
    });
}

CommandPtr export_command() {
    return std::make_unique<ExportCommand>();
}

}  // namespace hitlab::cli
