# Untested: no Docker engine has built this image.
FROM python:3.11-slim
# Without these fonts, a PDF names Chinese, Japanese and Korean characters as missing.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-cjk && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home loomworks && install -d -o loomworks /data /models
USER loomworks
ENV LOOMWORKS_DATA=/data HF_HOME=/models
# A new volume starts with these. The model for other languages joins them when it is first needed.
RUN LOOMWORKS_DATA=/tmp/fetching loomworks fetch_models && rm -rf /tmp/fetching
VOLUME /data /models
EXPOSE 8000
ENTRYPOINT ["loomworks"]
CMD ["run", "--host", "0.0.0.0"]
