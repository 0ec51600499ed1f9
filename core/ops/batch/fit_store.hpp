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
    [[nodiscard]] bool has_collider() const { return result.collider != nullptr; }
    void mark_chosen_now();
    /// Sets the collider by a round trip through its text, so that every later run writes the same files as the first.
    Result<> set_collider(const Collider& collider);
};

/// What a store holds under a model's name. The model may be gone.
struct StoreEntry {
    Path model;
    Result<StoredFit> fit;
};

/// A choice that has followed its model to a new name.
struct MovedFit {
    Path from;
    StoredFit fit;
    /// Whether no other model has taken the old name.
    bool is_name_free = true;
};

/// Stores the fits of a folder of models, one small file for each, in a hidden .hitlab folder.
///
/// A file that has a merge conflict or is from a newer hitlab is damaged. Reading it fails, because it may hold a
/// choice, and writing over it keeps it as .bak.
class FitStore {
public:
    /// Reads from the stores of all `folders`, and writes to that of the first.
    explicit FitStore(const std::vector<Path>& folders);

    [[nodiscard]] const std::vector<Path>& folders() const { return folders_; }

    /// Returns whether anything has been stored.
    [[nodiscard]] bool is_in_use() const;

    /// Returns the user's latest choice for a model, or else a fit, preferably one made with `defaults`. It has no
    /// collider if nothing is stored.
    [[nodiscard]] Result<StoredFit> read(const Path& model, const FitSettings& defaults,
                                         std::vector<std::string>& warnings) const;
    /// Returns what read() does for every name in the store.
    [[nodiscard]] std::vector<StoreEntry> read_all(const FitSettings& defaults) const;
    /// Returns whether a model's files contain `text`, even if they are damaged.
    [[nodiscard]] bool mentions(const Path& model, std::string_view text) const;
    [[nodiscard]] Result<> write(const Path& model, const StoredFit& fit) const;
    /// Stores a choice under its model's new name. Parts by hand that were stored there are kept as .bak.
    [[nodiscard]] Result<> move(const MovedFit& moved, const Path& model) const;
    /// Renames a model's damaged files to .bak.
    [[nodiscard]] Result<> discard_damaged(const Path& model) const;

    /// Returns the settings that the folder was last fitted with, or the defaults if there are none.
    [[nodiscard]] Result<FitSettings> read_settings(std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write_settings(const FitSettings& settings) const;
    [[nodiscard]] Result<> discard_damaged_settings() const;
    /// Fails if the first folder's store cannot be written to. It stores nothing.
    [[nodiscard]] Result<> check_is_writable() const;

    /// Returns the options of the first folder that was ever written in a format, or the defaults.
    [[nodiscard]] Result<ExportOptions> read_export_options(const ExportFormat& format,
                                                            std::vector<std::string>& warnings) const;
    [[nodiscard]] Result<> write_export_options(const ExportFormat& format, const ExportOptions& options) const;

private:
    std::vector<Path> folders_;
};

}  // namespace hitlab::ops
