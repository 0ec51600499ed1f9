#include "core/paint/handles.hpp"
