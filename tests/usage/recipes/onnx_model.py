"""Writes two ONNX models, and the answers of ONNX's reference implementation."""

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

# Of an opset that has to be converted.
MODEL = """
<ir_version: 8, opset_import: ["" : 11]>
main_graph (float[N, 4] x) => (float[N, 2] y) <float[4, 2] weights = {1, -2, 3, 4, -5, 6, 7, 8}> {
  product = MatMul(x, weights)
  hidden = Relu(product)
  y = Softmax(hidden)
}
"""

BEYOND_LINALG = """
<ir_version: 8, opset_import: ["" : 17]>
main_graph (float[3, 4] x) => (float[3, 2] y) <int64 axis = {1}, int64[1] count = {2}> {
  sums = CumSum(x, axis)
  y, positions = TopK(sums, count)
}
"""

x = np.sin(np.arange(12, dtype=np.float32)).reshape(3, 4)
np.save("x.npy", x)
for text, model_file, answer_file in [
    (MODEL, "model.onnx", "expected.npy"),
    (BEYOND_LINALG, "beyond_linalg.onnx", "beyond_linalg.npy"),
]:
    model = onnx.parser.parse_model(text)
    onnx.save(model, model_file)
    (answer,) = ReferenceEvaluator(model).run(None, {"x": x})
    np.save(answer_file, answer)
