/* settle MODEL.xml SECONDS: runs MuJoCo, then prints the position and the quaternion of each free body. */
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** arguments) {
    char error[1000] = "give a model and a time";
    mjModel* model = count == 3 ? mj_loadXML(arguments[1], NULL, error, sizeof error) : NULL;
    if (!model) {
        fputs(error, stderr);
        return 1;
    }
    mjData* data = mj_makeData(model);
    for (int step = 0; step * model->opt.timestep < atof(arguments[2]); ++step) mj_step(model, data);
    for (int i = 0; i < model->nq; ++i) printf("%.17g ", data->qpos[i]);
    return 0;
}
