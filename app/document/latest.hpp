#pragma once

#include <memory>
#include <mutex>

namespace hitlab {

/// Hands what a running job has found so far to the main thread. Copies share the value.
template <class T>
class Latest {
public:
    void set(T value) const {
        auto made = std::make_shared<const T>(std::move(value));
        const std::scoped_lock lock(shared_->mutex);
        shared_->value = std::move(made);
    }
    /// Returns null until set() has been called.
    [[nodiscard]] std::shared_ptr<const T> get() const {
        const std::scoped_lock lock(shared_->mutex);
        return shared_->value;
    }

private:
    struct Shared {
        std::mutex mutex;
        std::shared_ptr<const T> value;
    };
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace hitlab
