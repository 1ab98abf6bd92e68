typedef struct { int count; float weight; } Item;
constant int table[4] = {3, 1, 4, 1};

kernel void größe(global float *out, global const Item *in) {
    int i = __builtin_amdgcn_workitem_id_x();
    float sum = 0.5f;
    for (int j = 0; j < (in[i].count & 3); j++)
        sum += table[j];
    out[i] = sum * in[i].weight;
}
