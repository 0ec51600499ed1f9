#include "core/batch/batch_fit.hpp"
