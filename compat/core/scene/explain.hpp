#include "core/pick/explain.hpp"
