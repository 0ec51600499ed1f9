#include "core/convert/export.hpp"
