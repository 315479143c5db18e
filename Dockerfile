FROM python:3.11-slim AS build
RUN python -m venv /opt/casino
WORKDIR /source
COPY requirements.txt .
RUN /opt/casino/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/casino/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home casino \
    && install -d -o casino -m 700 /var/lib/casino \
    && install -d -o casino -m 755 /secrets
COPY --from=build /opt/casino /opt/casino
ENV PATH=/opt/casino/bin:$PATH CASINO_HOME=/var/lib/casino PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/casino
VOLUME /var/lib/casino
EXPOSE 8000
CMD ["casino", "serve", "--host", "0.0.0.0"]
