// larch: a scene graph. This header includes the whole public API.
#pragma once

#include "animation.h"
#include "core.h"
#include "image.h"
#include "io.h"
#include "math.h"
#include "mesh.h"
#include "node.h"
#include "particles.h"
#include "path.h"
#include "pick.h"
#include "render.h"
#include "shader.h"
#include "state.h"
#include "text.h"
#include "viewer.h"
#include "visit.h"
