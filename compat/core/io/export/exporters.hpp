#include "core/convert/exporters.hpp"
