#include "core/pick/arrange.hpp"
