#pragma once

#include <optional>
#include <streambuf>

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/mesh/model.hpp"

namespace hitlab {

/// Filters OBJ text for tinyobjloader, which silently misreads many errors. It checks each statement, and streams it on
/// in a canonical form with absolute indices.
///
/// Checking a vertex means converting it, so vertices go straight into the model. That also keeps their colours and
/// their last digit, which tinyobjloader's callbacks lose.
class ObjPass : public std::streambuf {
public:
    ObjPass(std::string_view text, Model& model, Progress* progress);

    /// Call this after the stream has ended. The stream ends early at its first error.
    Result<> finish();
    /// Returns the text after each `mtllib`.
    [[nodiscard]] const std::vector<std::string>& material_libraries() const { return libraries_; }

protected:
    int_type underflow() override;

private:
    struct ForwardReference {
        long long index;
        std::size_t line;
    };

    Result<> statement(std::string_view line);
    void split_words(std::string_view line);
    Result<double> coordinate(std::string_view word);
    Result<> vertex();
    void attribute(std::string_view keyword, std::size_t size);
    Result<> face();
    Result<> corner(std::string_view word);
    void warn_once(const std::string& warning);

    std::string_view text_;
    std::size_t size_;
    Model& model_;
    Progress* progress_;

    std::string clean_;
    std::vector<std::string_view> words_;
    std::vector<std::string> libraries_, warned_;
    /// Faces may come before their vertices, so these are checked at the end. Their indices rise.
    std::vector<ForwardReference> forward_;
    std::optional<Error> error_;
    std::size_t line_ = 0, next_line_ = 1;
    std::size_t uv_count_ = 0, normal_count_ = 0, triangle_count_ = 0;
    bool has_lines_ = false, has_points_ = false, has_decimal_points_ = false, has_decimal_commas_ = false;
};

}  // namespace hitlab
