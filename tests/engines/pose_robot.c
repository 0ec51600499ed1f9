/* pose_robot MODEL.xml [JOINT=VALUE...]: prints, as JSON, what MuJoCo makes of a robot in that pose: its bodies, its
 * joints and its contacts. */
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_numbers(const char* name, const mjtNum* values, int count) {
    printf(", \"%s\": [", name);
    for (int i = 0; i < count; ++i) printf("%s%.17g", i ? ", " : "", values[i]);
    printf("]");
}

int main(int count, char** arguments) {
    char error[1000] = "give a model";
    mjModel* model = count > 1 ? mj_loadXML(arguments[1], NULL, error, sizeof error) : NULL;
    if (!model) {
        fputs(error, stderr);
        return 1;
    }
    mjData* data = mj_makeData(model);
    for (int i = 2; i < count; ++i) {
        const int joint = mj_name2id(model, mjOBJ_JOINT, strtok(arguments[i], "="));
        if (joint < 0) return 2;
        data->qpos[model->jnt_qposadr[joint]] = atof(strtok(NULL, "="));
    }
    mj_forward(model, data);

    printf("{\"bodies\": {");
    for (int body = 0; body < model->nbody; ++body) {
        printf("%s\"%s\": {\"mass\": %.17g", body ? ", " : "", mj_id2name(model, mjOBJ_BODY, body), model->body_mass[body]);
        print_numbers("position", data->xpos + 3 * body, 3);
        print_numbers("wxyz", data->xquat + 4 * body, 4);
        print_numbers("center", model->body_ipos + 3 * body, 3);
        print_numbers("moments", model->body_inertia + 3 * body, 3);
        mjtNum axes[9];
        mju_quat2Mat(axes, model->body_iquat + 4 * body);
        print_numbers("axes", axes, 9);
        printf("}");
    }
    printf("}, \"joints\": {");
    for (int joint = 0; joint < model->njnt; ++joint) {
        printf("%s\"%s\": {\"limited\": %d", joint ? ", " : "", mj_id2name(model, mjOBJ_JOINT, joint), model->jnt_limited[joint]);
        print_numbers("range", model->jnt_range + 2 * joint, 2);
        printf("}");
    }
    printf("}, \"contacts\": [");
    for (int i = 0; i < data->ncon; ++i) {
        printf("%s[\"%s\", \"%s\"]", i ? ", " : "", mj_id2name(model, mjOBJ_BODY, model->geom_bodyid[data->contact[i].geom1]),
               mj_id2name(model, mjOBJ_BODY, model->geom_bodyid[data->contact[i].geom2]));
    }
    mjtNum strain = 0;
    for (int i = 0; i < data->ne; ++i) strain = mju_max(strain, mju_abs(data->efc_pos[i]));
    printf("], \"equalities\": %d, \"strain\": %.17g, \"freedoms\": %d", data->ne, strain, model->nv);
    printf("}\n");
    return 0;
}
