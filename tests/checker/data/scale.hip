template <class T> __attribute__((device)) T twice(T value) { return value + value; }
__attribute__((device)) const float offsets[2] = {1.5f, 0.25f};

__attribute__((global)) void scale(float *out, const float *in) {
    int i = __builtin_amdgcn_workitem_id_x();
    out[i] = twice(in[i]) + offsets[i & 1];
}
