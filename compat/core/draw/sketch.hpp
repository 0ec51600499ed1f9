#include "core/paint/sketch.hpp"
