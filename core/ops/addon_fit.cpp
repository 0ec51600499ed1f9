// Answers assets/godot/addon/program.gd. The add-on sends the triangles or the character that Godot has imported.

#include "core/dynamics/ragdoll.hpp"
#include "core/io/engines/conversion.hpp"
#include "core/io/engines/godot/godot.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/models/model_file.hpp"
#include "core/io/output_guard.hpp"
#include "core/ops/addon.hpp"
#include "core/ops/batch/review.hpp"
#include "core/ops/hitboxes.hpp"
#include "core/ops/score.hpp"
#include "core/scene/scene.hpp"

namespace hitlab::ops {
namespace {

/// What the reviews of a model's folders have stored, in the coordinates that Godot gives the model.
struct ReviewedFit {
    FitSettings settings;
    /// The parts that were accepted or placed by hand, or null.
    ColliderPtr collider;
    bool is_chosen = false;
};

/// Returns the scale at which Godot has imported a model, unless the bounds show that it has other meshes.
std::optional<double> scale_between(const Aabb& ours, const Aabb& theirs) {
    constexpr double tolerance = 0.01;
    const double scale = theirs.diagonal() / ours.diagonal();
    const double apart = std::max(distance(ours.min * scale, theirs.min), distance(ours.max * scale, theirs.max));
    return apart <= tolerance * theirs.diagonal() ? std::optional(scale) : std::nullopt;
}

class AddonFitter {
public:
    AddonFitter(const JsonView& request, Progress* progress)
        : request_(request), progress_(progress), is_static_(request["is_static"].boolean(false)) {}

    Result<std::string> answer() {
        constexpr auto colliders = std::to_array<std::string_view>({"shots", "contact", "hitboxes", "ragdoll"});
        const int collider = request_["collider"].choice(colliders);
        const std::vector<JsonView> inputs = request_["inputs"].items();
        if (inputs.empty()) return fail("it has no visible mesh");
        for (const JsonView& input : inputs) {
            HITLAB_CHECK(colliders[collider] == "hitboxes" || colliders[collider] == "ragdoll"
                             ? add_hitboxes(input, colliders[collider] == "ragdoll")
                             : add_prop(input, static_cast<FitPurpose>(collider), inputs.size() == 1));
        }
        std::size_t parts = 0;
        for (const writers::GodotPiece& piece : pieces_) parts += piece.collider->parts().size();
        remarks_.insert(remarks_.begin(), counted(parts, "shape"));
        return writers::godot_stored_fit(pieces_, inputs.size() == 1 ? bulk_ : std::nullopt, join(remarks_, "; "));
    }

private:
    static Result<AssetPtr> load(const JsonView& input) {
        const Path file = input["file"].string();
        Result<AssetPtr> asset = load_asset(file, {}, nullptr, Textures::on_demand);
        if (asset) return asset;
        return fail("{}", replace_all(asset.error().message, file.string() + ": ", ""));
    }

    Result<> add_hitboxes(const JsonView& input, bool is_ragdoll) {
        HITLAB_TRY(asset, load(input));
        const HitboxOptions options{.parts =
                                        request_["parts"].integer(HitboxOptions().parts, 1, FitOptions::max_parts)};
        HITLAB_TRY(report, run(HitboxRequest{.model = {.asset = asset},
                                             .options = options,
                                             .takes_all_attachments = request_["attachments"].boolean(false),
                                             .scores = false},
                               progress_));
        if (!report.attachments_left_out.empty())
            remarks_.push_back("without Attachments, none covers " + excerpt(join(report.attachments_left_out, ", ")));
        rig_ = report.rig;
        writers::GodotPiece piece{.rig = rig_.get()};
        for (const JsonView& pair : input["bones"].items())
            piece.bone_names[pair.items().at(0).string()] = pair.items().at(1).string();
        std::vector<Part> parts = report.collider->parts();
        for (Part& part : parts) {
            if (piece.bone_names.contains(part.name)) part.name = piece.bone_names[part.name];
        }
        piece.collider = make_named_collider(std::move(parts));
        if (is_ragdoll) {
            HITLAB_TRY(physique, Physique::of(rig_));
            const double mass = request_["mass"].number(0, 0);
            HITLAB_TRY(ragdoll,
                       Ragdoll::of(physique, *piece.collider, {.mass = mass > 0 ? std::optional(mass) : std::nullopt}));
            remarks_.push_back(
                fmt::format("a ragdoll of {} bodies and {:.1f} kg", ragdoll.bodies.size(), ragdoll.mass()));
            remarks_.insert(remarks_.end(), ragdoll.warnings.begin(), ragdoll.warnings.end());
            piece.ragdoll = std::make_shared<Ragdoll>(std::move(ragdoll));
        }
        pieces_.push_back(std::move(piece));
        return {};
    }

    /// The model's latest choice counts, or else the options of its nearest folder that has any.
    Result<ReviewedFit> reviewed_fit(const Asset& imported, FitPurpose purpose, bool is_whole_model) {
        ReviewedFit result{{.options = {.purpose = purpose}}};
        const Path model = request_["source"].string("");
        if (model.empty() || !is_model_file(model)) return result;
        const Path project = godot::project_above(model.parent_path());
        std::optional<FitSettings> shared;
        std::optional<StoredFit> choice;
        Path chosen_in;
        for (Path folder = full_path(model).parent_path(); !project.empty(); folder = folder.parent_path()) {
            std::vector<std::string> ignored;
            const FitStore store({folder});
            HITLAB_TRY(settings, store.read_settings(ignored));
            HITLAB_TRY(fit, store.read(full_path(model).lexically_relative(folder), settings, ignored));
            if (!shared && store.is_in_use() && settings.options.purpose == purpose) shared = settings;
            if (fit.is_chosen() && (!choice || fit.chosen_at > choice->chosen_at))
                std::tie(choice, chosen_in) = std::pair(fit, folder);
            if (folder == project) break;
        }
        if (choice && !is_whole_model && pieces_.empty())
            remarks_.emplace_back(
                "the review's choice is not used, as it is for the whole model, and each mesh is an item");
        if ((!choice && !shared) || !is_whole_model) return result;
        result.settings = (choice ? choice->settings : *shared).applicable();
        HITLAB_TRY(reviewed, load_asset(model, result.settings.import, nullptr, Textures::on_demand));

        // Godot has the file's own axes, but perhaps another scale.
        const Affine undone = import_change(result.settings.import, {});
        const Aabb ours = reviewed->bounds().transformed(undone), theirs = imported.bounds();
        const double scale = theirs.diagonal() / ours.diagonal();
        result.settings.options.max_gap *= scale / result.settings.import.scale;
        result.settings.options.tolerance *= scale / result.settings.import.scale;
        result.settings.import = {};
        result.is_chosen = choice.has_value();
        if (!choice || !(choice->is_by_hand || choice->is_accepted)) return result;

        const ModelReview review = find_collider(chosen_in, full_path(model).lexically_relative(chosen_in),
                                                 FitStore({chosen_in}), {.defaults = choice->settings}, progress_);
        if (!scale_between(ours, theirs)) {
            remarks_.emplace_back("the reviewed collider is not used, as Godot imports other meshes than the file has");
        } else if (!review.problem.empty() || review.is_outdated()) {
            remarks_.emplace_back("the reviewed collider is not used, as the model has changed since; review it again");
        } else {
            result.collider = transformed(*review.fit.result.collider, Affine{Mat3(scale)} * undone);
        }
        return result;
    }

    Result<> add_prop(const JsonView& input, FitPurpose purpose, bool is_whole_model) {
        HITLAB_TRY(asset, load(input));
        HITLAB_TRY(reviewed, reviewed_fit(*asset, purpose, is_whole_model));
        ColliderPtr collider = reviewed.collider;
        if (reviewed.is_chosen && remarks_.empty()) remarks_.emplace_back("as chosen in a review");
        if (!collider) {
            HITLAB_TRY(solid, is_whole_model ? solid_part_of(asset, reviewed.settings) : asset);
            HITLAB_TRY(fitted, fit(solid, reviewed));
            collider = fitted;
        }
        // This gives flat parts a thickness, and turns a mesh into hulls where the body needs that.
        ExportScene scene{.nodes = {{.collider = 0, .body = {.type = is_static_ ? BodyType::fixed : BodyType::moving}}},
                          .colliders = {{"", collider->parts()}}};
        HITLAB_CHECK(writers::convert_colliders(scene, godot_format(), remarks_, progress_));
        collider = make_named_collider(scene.colliders[0].parts);
        pieces_.push_back({collider, input["node"].string("")});
        bulk_ = bulk_of(asset->model().mesh);
        if (!bulk_) bulk_ = bulk_of(collider->shapes());
        return {};
    }

    /// Godot sends only triangles. What is transparent or left out shows in the model's file, if that has the same
    /// ones.
    Result<AssetPtr> solid_part_of(const AssetPtr& imported, const FitSettings& settings) {
        const Path file = request_["source"].string("");
        const Result<AssetPtr> source =
            is_model_file(file) ? load_asset(file, {}, nullptr, Textures::on_demand) : fail("none");
        if (!source) return imported;
        HITLAB_TRY(surface, surface_to_fit(**source, settings.leave_out, settings.options.purpose));
        if (surface == (*source)->surface()) return imported;
        const std::optional<double> scale = scale_between((*source)->bounds(), imported->bounds());
        if (!scale) {
            remarks_.emplace_back("nothing is left out, as Godot imports other meshes than the file has");
            return imported;
        }
        Mesh solid;
        solid.append(*as_mesh(surface->parts()[0]), {Mat3(*scale)});
        return std::make_shared<Asset>(imported->source(), Model::of(std::move(solid)));
    }

    static const ExportFormat& godot_format() { return *format_for("scene.tscn"); }

    /// The dock's options count where they are not at their defaults, unless the model has a choice of its own.
    Result<ColliderPtr> fit(const AssetPtr& asset, const ReviewedFit& reviewed) {
        FitRequest request{
            .model = {.asset = asset}, .settings = reviewed.settings, .to = {&godot_format()}, .checks_contact = false};
        request.settings.body = is_static_ ? BodyType::fixed : BodyType::moving;
        request.settings.leave_out.clear();
        FitOptions& options = request.settings.options;
        const int parts = request_["parts"].integer(FitOptions().parts, 1, FitOptions::max_parts);
        const double max_gap = request_["max_gap"].number(0, 0);
        if (!reviewed.is_chosen && parts != FitOptions().parts) options.parts = parts;
        if (!reviewed.is_chosen && max_gap > 0) options.max_gap = max_gap;
        if (options.max_gap == 0) options.max_gap = default_max_gap(asset->bounds());
        HITLAB_TRY(report, run(request, progress_));
        const std::vector<Part>& fitted = report.result.collider->parts();
        if (!report.result.meets_goal && report.result.contact)
            remarks_.push_back("it misses a contact check. " + report.result.contact->faults());
        if (options.purpose == FitPurpose::contact && !std::ranges::all_of(fitted, is_solid))
            remarks_.emplace_back("it has a triangle mesh, as convex parts alone do not pass the contact checks");
        return report.result.collider;
    }

    JsonView request_;
    Progress* progress_;
    bool is_static_;
    std::vector<writers::GodotPiece> pieces_;
    RigPtr rig_;
    std::optional<Bulk> bulk_;
    std::vector<std::string> remarks_;
};

}  // namespace

Result<> answer_addon(const Path& request_file, Progress* progress) {
    HITLAB_TRY(document, read_text(request_file).and_then(JsonDocument::parse));
    const JsonView request = document.root();
    check_format(request, "hitlab-addon-request", 1);
    const Path output = request["output"].string();
    HITLAB_CHECK(document.status());
    HITLAB_TRY(text, AddonFitter(request, progress).answer());
    HITLAB_CHECK(document.status());
    return OutputGuard(std::array{request_file}).write(output, std::move(text));
}

}  // namespace hitlab::ops
