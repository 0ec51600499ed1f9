#include "core/convert/collider_import.hpp"
