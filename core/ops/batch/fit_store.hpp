#pragma once

#include "core/ops/fit.hpp"

namespace hitlab::ops {

/// A model's collider, with the inputs of its fit and the user's choices.
struct StoredFit {
    FitSettings settings;
    /// The fingerprint of the triangles that were fitted. It is empty until the fit has run.
    std::string geometry;
    /// The result's collider is null until set_collider(). A `mesh` collider is not stored, because it is the model.
    FitResult result;
    std::string collider_text;

    /// Whether the settings are this model's own, and not its folder's.
    bool has_own_settings = false;
    bool is_by_hand = false;
    bool is_accepted = false;
    /// When the user last changed one of the three flags, as Unix time. 0 means never.
    double chosen_at = 0;

    /// Returns whether the user's choice overrides the folder's settings.
    [[nodiscard]] bool is_chosen() const { return has_own_settings || is_by_hand || is_accepted; }
    void mark_chosen_now();
    /// Sets the collider by a round trip through its text, so that every later run writes the same files as the first.
    Result<> set_collider(const Collider& collider);
};

/// Stores the fits of a folder of models, one small file for each, in a hidden .hitlab folder.
class FitStore {
public:
    /// Reads from the stores of all `folders`, and writes to that of the first.
    explicit FitStore(const std::vector<Path>& folders);

    [[nodiscard]] const std::vector<Path>& folders() const { return folders_; }

    /// Returns the user's latest choice for a model, or else a fit, preferably one made with `defaults`. An unreadable
    /// file gives a warning, and is kept as .bak when it is replaced.
    [[nodiscard]] std::optional<StoredFit> read(const Path& model, const FitSettings& defaults,
                                                std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write(const Path& model, const StoredFit& fit) const;

    /// Returns the settings that the folder was last fitted with. An unreadable file gives a warning.
    [[nodiscard]] std::optional<FitSettings> read_settings(std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write_settings(const FitSettings& settings) const;

private:
    std::vector<Path> folders_;
};

}  // namespace hitlab::ops
