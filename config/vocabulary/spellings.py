"""How names are properly spelt. Those that are also ordinary words (Go, Ray, Swift, REST) are left out."""


def _by_lower_case(text: str) -> dict[str, str]:
    return {name.lower(): name for name in text.split()}


# What software is made to run on or with, so that work on one is "support".
PLATFORMS = _by_lower_case("""
    AMD Android ARM64 Ascend CUDA FreeBSD GPU iOS iPad iPadOS IPv6 Linux macOS MLU NPU NVIDIA RISC-V ROCm TPU tvOS
    visionOS watchOS WebAssembly XPU Firefox Ubuntu Debian
""")

# A version or a size may follow these: qwen2.5-7b.
MODEL_FAMILIES = _by_lower_case("BERT DeepSeek Gemma GLM GPT InternVL Kimi Llama MiniMax Mistral Mixtral Qwen")

PROPER_NAMES = (
    PLATFORMS
    | MODEL_FAMILIES
    | _by_lower_case("""
    ABI ACL AI API APIs ASCII AWS BF16 CDN CI CLI CORS CPU CPUs CSRF CSS CSV DDP DMA DNS DOM DPO EC2 EKS FAQ FP16 FP32
    FP8 FSDP GCC GCP GEMM GPUs GQA GRPO gRPC GUI HTML HTTP HTTPS IAM ID IDs IP IPC JDK JPEG JSON JVM JWT KMS KV LDAP LLM
    LLMs LLVM LoRA MLA MLP MoE MPI MTP NCCL NPUs NUMA NVLink NVSHMEM OAuth OIDC ONNX OOM PCIe PDF PNG PPO PR RDMA README
    RL RLHF RPC RTL S3 SDK SFT SQL SSH SSL SVG TCP TLS TOML UCX UDP UI URI URL URLs UTF-8 UUID UX VLM VPC WQE XML XSS
    YAML
    Ansible Bazel CMake CocoaPods Crowdin Django Docker Dockerfile Elasticsearch ESLint FastAPI Firebase GitHub GitLab
    Gradle Grafana GraphQL Java JavaScript Jenkins Jupyter Kafka Kotlin Kubernetes Makefile Maven Megatron MongoDB MySQL
    Nginx NumPy OpenAI OpenAPI OpenSSL OpenTelemetry PostgreSQL Prometheus PyPI Python PyTorch Redis SciPy SGLang SQLite
    SwiftUI TensorFlow TensorRT Terraform Triton TypeScript vLLM WebSocket Xcode
    Chinese English French German Japanese Korean Russian Spanish
    """)
)
